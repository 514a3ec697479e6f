package view

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// anyColumn stands for a whole row.
const anyColumn = -1

// A region is what a place names.
type region struct {
	sheet int
	// number is the row that is named, if one is, and rows the positions of those that the document holds.
	number int
	rows   []int
	column int
	page   int
}

// prefix is how the places on a sheet begin.
func (s *Sheet) prefix() (prefix string) {
	if s.Within != "" {
		prefix = s.Within + ", "
	}
	if s.Name != "" {
		prefix += "sheet " + s.Name + ", "
	}
	return prefix
}

// placeOf is the reverse of resolve.
func (s *Sheet) placeOf(m mark) offer.Place {
	row, letters := &s.Rows[m.row], reading.Span{Left: m.column, Right: m.column}.String()
	place := string(row.At)
	switch {
	case place != "":
	case s.Name != "" && letters != "":
		place = fmt.Sprintf("cell %s%d", letters, row.Number)
	case s.Name != "":
		place = fmt.Sprintf("row %d", row.Number)
	default:
		place = strings.TrimSuffix(fmt.Sprintf("line %d, column %s", row.Number, letters), ", column ")
	}
	return offer.Place(s.prefix() + place)
}

// Title names a sheet among the others.
func (s *Sheet) Title() string {
	title := cmp.Or(strings.TrimPrefix(strings.TrimSuffix(s.prefix(), ", "), "sheet "), "body")
	if s.Hidden {
		title += " (hidden)"
	}
	return title
}

var (
	cellPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bcell ([A-Z]{1,4})(\d+)$`) })
	rowPlace  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:row|line) (\d+)(?:, column ([A-Z]{1,4}))?$`) })
	pagePlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^pages? (\d+)`) })
)

// Turn returns the page that a target is on, if it is on one, or else 1.
func (t Target) Turn() int {
	if _, place, found := strings.Cut(", "+string(t.At), ", page"); found && t.Page < 1 {
		if m := pagePlace().FindStringSubmatch("page" + place); m != nil {
			t.Page = atoi(m[1])
		}
	}
	return max(t.Page, 1)
}

// resolve falls back on the first sheet, with no rows.
func (d *Document) resolve(place string) region {
	r, rest, longest := region{column: anyColumn}, "", -1
	for i := range d.Sheets {
		prefix := d.Sheets[i].prefix()
		if after, ok := strings.CutPrefix(place+", ", prefix); ok && len(prefix) > longest {
			r.sheet, rest, longest = i, strings.TrimSuffix(after, ", "), len(prefix)
		}
	}
	s := &d.Sheets[r.sheet]
	if m := pagePlace().FindStringSubmatch(rest); m != nil {
		r.page = atoi(m[1])
	}
	if s.Kind != Grid {
		for i := range s.Rows {
			if at := string(s.Rows[i].At); rest != "" && strings.HasPrefix(at, rest) && (at == rest || strings.HasPrefix(at[len(rest):], ", ")) {
				r.rows = append(r.rows, i)
			}
		}
		return r
	}
	if m := cellPlace().FindStringSubmatch(rest); m != nil {
		r.number, r.column = atoi(m[2]), columnOf(m[1])
	} else if m := rowPlace().FindStringSubmatch(rest); m != nil {
		r.number, r.column = atoi(m[1]), columnOf(m[2])
	}
	r.rows = s.numbered(r.number)
	return r
}

func (s *Sheet) numbered(n int) []int {
	if i := s.Index(n); i < len(s.Rows) && s.Rows[i].Number == n {
		return []int{i}
	}
	return nil
}

func atoi(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32) // a number that is too large names no row
	return int(n)
}

func columnOf(letters string) int {
	var span reading.Span
	if span.UnmarshalText([]byte(letters)) != nil {
		return anyColumn
	}
	return span.Left
}

// locate narrows a target's place to the cell that it was read from, where a spot gives that.
func (d *Document) locate(t Target) region {
	r := d.resolve(string(t.At))
	if s := &d.Sheets[r.sheet]; t.At == "" && t.Figure != nil && !t.Sum && s.Kind == Lines {
		for i := range s.Rows {
			r.rows = append(r.rows, i)
		}
	}
	own := d.spotsOf(t)
	if t.Sum && t.Figure != nil {
		for _, spot := range slices.Backward(own) {
			if spot.Sum && slices.ContainsFunc(spot.Figures, t.Figure.Equal) {
				return d.regionOf(spot)
			}
		}
	}
	var best []Spot
	most := 0.0
	for _, spot := range own {
		at := d.Sheets[spot.Sheet].numbered(spot.Row)
		if t.Sum || r.column != anyColumn || spot.Sheet != r.sheet || at == nil || !slices.Contains(r.rows, at[0]) {
			continue
		}
		switch score := spot.likeness(t); {
		case score > most:
			best, most = []Spot{spot}, score
		case score == most && score > 0 && (spot.Row != best[0].Row || spot.Column != best[0].Column):
			best = append(best, spot)
		}
	}
	if len(best) == 1 {
		return d.regionOf(best[0])
	}
	if len(best) > 1 {
		r.rows = nil
		for _, spot := range best {
			r.rows = append(r.rows, d.Sheets[r.sheet].Index(spot.Row))
		}
		r.rows = slices.Compact(slices.Sorted(slices.Values(r.rows)))
	}
	return r
}

func (d *Document) regionOf(spot Spot) region {
	return region{sheet: spot.Sheet, number: spot.Row, rows: d.Sheets[spot.Sheet].numbered(spot.Row), column: spot.Column}
}

// spotsOf returns the spots of a target's bid. A file of one supplier's names no bidder.
func (d *Document) spotsOf(t Target) (own []Spot) {
	bidder := notation.FoldName(t.Bidder)
	for _, spot := range d.Spots {
		if spot.Contract == t.Contract && (spot.Bidder == "" || spot.Bidder == bidder) {
			own = append(own, spot)
		}
	}
	return own
}

// likeness is 0 for a spot that cannot be the target. An equal figure counts for more than any words.
func (s Spot) likeness(t Target) float64 {
	if t.Figure == nil {
		if len(s.Figures) == 0 && t.Quote != "" && strings.HasPrefix(notation.Words(s.Words), opening(t.Quote)) {
			return 1
		}
		return 0
	}
	theirs, ours := strings.Fields(notation.Words(s.Words)), strings.Fields(notation.Words(t.Item))
	all := len(theirs) + len(ours)
	shared := len(slices.DeleteFunc(theirs, func(word string) bool { return !slices.Contains(ours, word) }))
	score := float64(2*shared) / float64(max(all, 1))
	switch {
	case slices.ContainsFunc(s.Figures, t.Figure.Equal):
		return 2 + score
	case score < 0.5 || s.Sum || len(s.Figures) == 0:
		return 0
	}
	return score
}
