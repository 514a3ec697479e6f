package cell

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// The columns into which a line such as "18 x Mulch @ 74.00 = 1,332.00" is taken apart. No file reaches them.
const (
	RunningDescription = math.MaxUint16 - 3 + iota
	RunningQuantity
	RunningUnitPrice
	RunningAmount
)

// Tidy gives each figure a cell of its own, whole. A reading's rows and columns are those of the tidied grid.
func Tidy(g grid.Grid) {
	for _, s := range g {
		for i := range s.Rows {
			row := &s.Rows[i]
			narrowDigits(row)
			switch {
			case takeApart(row):
			case s.Positioned:
				row.Cells = splitFigures(row.Cells)
			}
		}
		if s.Positioned {
			joinBrokenFigures(s)
		} else {
			joinSigns(s)
		}
	}
}

// narrowDigits makes a figure of one that was typed at full width.
func narrowDigits(row *grid.Row) {
	for i, c := range row.Cells {
		if strings.ContainsFunc(c.Text, func(r rune) bool { return '０' <= r && r <= '９' }) {
			row.Cells[i].Text = width.Fold.String(c.Text)
		}
	}
}

var running = sync.OnceValue(func() []*regexp.Regexp {
	const (
		bullet = `^(?:[-•*·] *)?`
		count  = `(?P<q>\d[\d.,]*)`
		price  = `(?P<u>\D{0,4}\d[\d.,]*(?: ?\p{Sc}|円| [A-Z]{3}| Kč| zł| kr)?)(?:[ /]\pL{1,6}\.?)?`
		amount = `(?:,? *[=:→] *| +[-–] +| +)(?P<a>\D{0,4}\d[\d., ]*\D{0,4}?)\.?$`
		front  = bullet + count + ` ?[x×] +(?P<d>.*?\pL.*?),? *(?:@| [àa] | at ) *` + price
		behind = bullet + `(?P<d>.*?\pL.*?)[ :,–-]+` + count + ` ?\pL{0,8}?\.? *(?:[x×@]| [àa] | at ) *` + price
	)
	return []*regexp.Regexp{
		regexp.MustCompile(front + amount), regexp.MustCompile(behind + amount), regexp.MustCompile(front + `\.?$`),
		regexp.MustCompile(strings.Replace(behind, `(?:[x×@]| [àa] | at )`, "@", 1) + `\.?$`),
	}
})

// takeApart sets out an item that is written as running text.
func takeApart(row *grid.Row) bool {
	if len(row.Cells) > 2 || len(row.Cells[0].Text) > 300 {
		return false
	}
	text := Text(row.Cells)
	if !plaintext.HasDigit(text) {
		return false
	}
	if cells := spacedOut(text); len(row.Cells) == 1 && cells != nil {
		row.Cells = cells
		return true
	}
	if !strings.ContainsAny(text, "@×=") && !strings.Contains(text, " x ") {
		return false
	}
	for _, pattern := range running() {
		m := pattern.FindStringSubmatch(text)
		var cells []grid.Cell
		for i, name := range []string{"d", "q", "u", "a"} {
			if at := pattern.SubexpIndex(name); m != nil && at > 0 {
				cells = append(cells, grid.Cell{Text: strings.TrimSpace(m[at]), Column: uint16(RunningDescription + i), Struck: row.Cells[0].Struck})
			}
		}
		if m == nil || slices.ContainsFunc(cells[1:], func(c grid.Cell) bool { return !IsFigure(c) }) {
			continue
		}
		// A size, such as "Desk 1600 x 800  245.00", has no sign of a price.
		if price, _ := Parse(cells[2]); price.LooksLikeMoney() || strings.Contains(text, "=") {
			row.Cells = cells
			return true
		}
	}
	return false
}

// spacedOut takes apart "Desk 10 each 250.00 2,500.00", whose columns have closed up, if its last figures multiply out.
func spacedOut(text string) []grid.Cell {
	words := strings.Fields(text)
	n := len(words)
	if n < 4 || !plaintext.HasDigit(words[n-1]) || !plaintext.HasDigit(words[n-2]) {
		return nil
	}
	price, okPrice := Parse(grid.Cell{Text: words[n-2]})
	amount, okAmount := Parse(grid.Cell{Text: words[n-1]})
	for at := n - 3; at >= max(1, n-4) && okPrice && okAmount && price.LooksLikeMoney(); at-- {
		count := strings.Join(words[at:n-2], " ")
		quantity, ok := Parse(grid.Cell{Text: count})
		for _, mark := range []notation.Mark{notation.Point, notation.Comma} {
			if ok && amount.Float(mark) != 0 && math.Abs(quantity.Float(mark)*price.Float(mark)-amount.Float(mark)) < 0.011 {
				return []grid.Cell{
					{Text: strings.Join(words[:at], " "), Column: RunningDescription}, {Text: count, Column: RunningQuantity},
					{Text: words[n-2], Column: RunningUnitPrice}, {Text: words[n-1], Column: RunningAmount},
				}
			}
		}
	}
	return nil
}

// splitFigures parts figures that were printed so close that they came as one phrase.
func splitFigures(cells []grid.Cell) []grid.Cell {
	var all []grid.Cell
	for _, c := range cells {
		var tail []grid.Cell
		for len(cells) > 2 && !IsFigure(c) && !strings.Contains(c.Text, "\n") {
			cut := strings.LastIndexByte(c.Text, ' ')
			last, head := c.Text[cut+1:], c.Text[:max(cut, 0)]
			previous := head[strings.LastIndexByte(head, ' ')+1:]
			if cut < 0 || !isDecimal(last) || !isDecimal(previous) && (len(tail) == 0 || !notation.IsNumber(last)) {
				break
			}
			width := float64(c.Across+1) / float64(len(c.Text))
			left := uint16(width * float64(cut+1))
			tail = append(tail, grid.Cell{Text: last, Column: c.Column + left, Across: c.Across - min(left, c.Across), Struck: c.Struck})
			c.Text, c.Across = head, max(uint16(width*float64(cut)), 1)-1
		}
		slices.Reverse(tail)
		all = append(append(all, c), tail...)
	}
	return all
}

func isDecimal(word string) bool { return strings.ContainsAny(word, ".,") && notation.IsNumber(word) }

// joinBrokenFigures mends figures whose last digits were wrapped to a line of their own.
func joinBrokenFigures(s *grid.Sheet) {
	for i := 1; i < len(s.Rows); i++ {
		above, row := &s.Rows[i-1], &s.Rows[i]
		row.Cells = slices.DeleteFunc(row.Cells, func(c grid.Cell) bool {
			j := slices.IndexFunc(above.Cells, func(a grid.Cell) bool { return Span(a).Overlap(Span(c)) > 0 })
			if j < 0 || len(c.Text) > 3 || !allDigits(c.Text) || row.Number > above.Number+1 {
				return false
			}
			start := above.Cells[j].Text
			whole, fraction, _ := strings.Cut(start, ".")
			broken := strings.Contains(whole, ",") && strings.Contains(start, ".") && len(fraction) < 2 && len(fraction+c.Text) == 2 ||
				strings.Count(whole, ",") > 0 && len(fraction) > 2 && len(fraction+c.Text) == 5 && len(row.Cells) < len(above.Cells)/2
			if broken = broken && notation.IsNumber(start+c.Text); broken {
				above.Cells[j].Text += c.Text
			}
			return broken
		})
	}
	s.Rows = slices.DeleteFunc(s.Rows, func(r grid.Row) bool { return len(r.Cells) == 0 })
}

// joinSigns gives each figure the currency that stands in a cell of its own beside it, in a column with no heading.
// The figure moves under the heading, if only the sign has one.
func joinSigns(s *grid.Sheet) {
	headed := map[uint16]string{}
	for i := range s.Rows {
		row := &s.Rows[i]
		if !slices.ContainsFunc(row.Cells, func(c grid.Cell) bool { return plaintext.HasDigit(c.Text) }) {
			if len(row.Cells) >= max(2, len(headed)) {
				clear(headed)
				for _, c := range row.Cells {
					headed[c.Column] = c.Text
				}
			}
			continue
		}
		for j := 0; j < len(row.Cells); j++ {
			sign := row.Cells[j]
			if len(sign.Text) > 3 || !isCurrency(sign.Text) {
				continue
			}
			beside := func(k int) bool {
				return 0 <= k && k < len(row.Cells) && int(row.Cells[k].Column)-int(sign.Column) == k-j && isBare(row.Cells[k].Text)
			}
			switch symbol := !unicode.IsLetter([]rune(sign.Text)[0]); {
			case beside(j+1) && (headed[sign.Column] == "" || headed[sign.Column+1] == "") && (symbol || !beside(j-1)):
				row.Cells[j+1].Text = sign.Text + " " + row.Cells[j+1].Text
				if headed[sign.Column] != "" {
					row.Cells[j+1].Column--
				}
			case beside(j-1) && headed[sign.Column] == "":
				row.Cells[j-1].Text += " " + sign.Text
			default:
				continue
			}
			row.Cells, j = slices.Delete(row.Cells, j, j+1), j-1
		}
	}
}

func isBare(text string) bool {
	return strings.Trim(text, "0123456789.,-() ") == "" && notation.IsNumber(text)
}

func isCurrency(text string) bool {
	return len(text) == 3 && text == strings.ToUpper(text) && !plaintext.HasDigit(text) && notation.IsNumber(text+" 1") && !strings.ContainsAny(text, "-+(%–—") ||
		text == "$" || text == "£" || text == "¥"
}
