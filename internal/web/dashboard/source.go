package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/view"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/source"
)

// A sourcePage is one place in a file of a run or a purchase.
type sourcePage struct {
	api.Source
	// Owner is the page of that run or purchase, and Original where the file is downloaded.
	Owner, Original string
	// Unshown is why there is no excerpt.
	Unshown *api.Problem
	// Pointed is set where more was asked for than a part of the file.
	Pointed bool
	address *url.URL
	picture string
}

func (s *server) source(w http.ResponseWriter, r *http.Request) error {
	shown, err := s.Service.Source(r)
	return s.showSource(w, r, "runs", r.PathValue("run"), run.InputsDir, shown, err)
}

// showSource still offers the original of a file that cannot be shown.
func (s *server) showSource(w http.ResponseWriter, r *http.Request, kind, id, folder string, shown api.Source, err error) error {
	if shown.File == "" {
		return err
	}
	tenant, query := r.PathValue("tenant"), r.URL.Query()
	routes := path.Join(apiRoot, "tenants", tenant, kind, id)
	body := sourcePage{
		Source: shown, Owner: path.Join("/", kind, tenant, id), address: r.URL, picture: routes + "/source.png",
		Original: (&url.URL{Path: path.Join(routes, "files", folder, shown.File)}).EscapedPath(),
		Pointed:  !query.Has("sheet") && query.Get("at") != shown.File,
	}
	if err != nil {
		body.Unshown = s.Service.Explain(r.Context(), err)
	}
	s.show(w, r, "source", &page{Title: shown.File, Body: body, Section: kind})
	return nil
}

// Turn returns the address of another part of the file. by is "page" or "row", or empty for the start of a sheet.
func (p sourcePage) Turn(sheet int, by string, n int) string {
	query := p.address.Query()
	query.Del("page")
	query.Del("row")
	if query.Set("sheet", strconv.Itoa(sheet)); by != "" {
		query.Set(by, strconv.Itoa(n))
	}
	return p.address.EscapedPath() + "?" + query.Encode()
}

// Patient is this place's address with all of a scan read.
func (p sourcePage) Patient() string {
	query := p.address.Query()
	query.Set("haste", "false")
	return p.address.EscapedPath() + "?" + query.Encode() + "#mark"
}

// Picture is the address of the page that is shown.
func (p sourcePage) Picture() string {
	return p.picture + "?" + url.Values{"file": {p.File}, "sheet": {strconv.Itoa(p.Sheet)}, "page": {strconv.Itoa(p.Page.Number)}}.Encode()
}

// Width is the least, in pixels, at which the page's usual type can be read.
func (p sourcePage) Width() int {
	const legible, most = 12, 2400
	if p.Page.Type == 0 {
		return 0
	}
	return min(p.Page.Width*legible/p.Page.Type, most)
}

// A frame is a mark on a page, in points.
type frame struct{ X, Y, Width, Height string }

// Frames stand a little off what they mark.
func (p sourcePage) Frames() (all []frame) {
	room := float64(max(p.Page.Type, 4)) / 6
	points := func(share, length int, more float64) string {
		return strconv.FormatFloat(float64(share*length)/view.Whole+more, 'f', 1, 64)
	}
	for _, b := range p.Page.Marks {
		w, h := p.Page.Width, p.Page.Height
		all = append(all, frame{points(b.Left, w, -2*room), points(b.Top, h, -room), points(b.Width, w, 4*room), points(b.Height, h, 2*room)})
	}
	return all
}

// Doubt says how the marks fall short of the thing itself, if they do.
func (p sourcePage) Doubt() string {
	switch {
	case !p.Pointed, p.Hasty:
	case p.Summed:
		return "The file prints no such total. It is worked out from the bid’s lines, of which the first is marked."
	case p.Match == view.Several:
		return "It stands in several places here, and each is marked."
	case p.Match == view.Near:
		return "The mark is on what it was read from. The file does not give it in just this form."
	case p.Match == view.None:
		return "Nothing is marked, since no one place in the file gives it in this form."
	}
	return ""
}

// A piece is a stretch of a message. Link is set for a citation.
type piece struct{ Text, Link string }

// Cited parts a message at the citations that it gives in brackets.
func (p runPage) Cited(message string) (all []piece) {
	files := p.inputNames()
	message = notation.Plain(message)
	for from := 0; ; from++ {
		open := strings.IndexByte(message[from:], '(')
		if open < 0 {
			return append(all, piece{Text: message})
		}
		from += open
		rest := message[from+1:]
		i := slices.IndexFunc(files, func(name string) bool { return strings.HasPrefix(rest, name+", ") || strings.HasPrefix(rest, name+")") })
		if i < 0 {
			continue
		}
		end := closing(rest)
		if file, _ := source.Split(award.Citation(rest[:end]), files); file != "" {
			link := fmt.Sprintf("%s/source?at=%s#mark", runURL(p.Run), url.QueryEscape(rest[:end]))
			all, message, from = append(all, piece{Text: message[:from+1]}, piece{rest[:end], link}), rest[end:], -1
		}
	}
}

// closing returns where the bracket ends that was opened just before a text, or the text does.
func closing(text string) int {
	depth := 0
	for i, c := range text {
		switch {
		case c == '(':
			depth++
		case depth == 0 && (c == ')' || c == ';'):
			return i
		case c == ')':
			depth--
		}
	}
	return len(text)
}

// A citedFinding is one whose message is in pieces.
type citedFinding struct {
	award.Finding
	Pieces []piece
}

// Findings finds the citations in each.
func (p runPage) Findings(findings []award.Finding) (all []citedFinding) {
	for _, f := range findings {
		all = append(all, citedFinding{f, p.Cited(f.Message)})
	}
	return all
}

// A citedBid is a bid's working, with the address of each figure's place.
type citedBid struct {
	Source string
	// File is the one that holds its offer.
	File    string
	Figures []citedFigure
}

type citedFigure struct{ Label, Value, Link string }

// Bid returns nil if the run does not verify.
func (p runPage) Bid(lot, id string) *citedBid {
	if p.Record == nil {
		return nil
	}
	c, query := &p.Record.Comparison, url.Values{"supplier": {id}}
	find := func(bids []award.Bid) award.Bid {
		if i := slices.IndexFunc(bids, func(b award.Bid) bool { return b.ID == id }); i >= 0 {
			return bids[i]
		}
		return award.Bid{}
	}
	whole := find(c.Suppliers)
	own := whole
	if i := slices.IndexFunc(c.Lots, func(l award.Lot) bool { return l.ID == lot }); i >= 0 {
		own, query["lot"] = find(c.Lots[i].Suppliers), []string{lot}
	}
	b := &citedBid{Source: runURL(p.Run) + "/source?" + query.Encode(), File: whole.Source}
	add := func(label, value string, from award.Citation, name string, i int) {
		figure := citedFigure{Label: label, Value: value}
		if p.Shows(from) {
			figure.Link = fmt.Sprintf("%s&%s=%d#mark", b.Source, name, i)
		}
		b.Figures = append(b.Figures, figure)
	}
	for i, step := range own.Working {
		add(step.Label, step.Currency.Format(step.Total), step.From, "step", i)
	}
	for i, test := range whole.Tests {
		r := slices.IndexFunc(c.Requirements, func(r award.Requirement) bool { return r.ID == test.Requirement })
		if r >= 0 && test.Stated != "" && p.Shows(test.From) {
			add(c.Requirements[r].Label, test.Stated, test.From, "test", i)
		}
	}
	return b
}

// TotalSource is the address of the award's price, where that is one bid's.
func (p runPage) TotalSource() string {
	if p.Record == nil {
		return ""
	}
	awards, _ := p.Record.Awards()
	if id := awards[run.WholeAward]; id != "" {
		return p.Bid("", id).Source
	}
	return ""
}

// A quoted question is one with the page that shows it.
type quoted struct {
	award.Question
	Page runPage
}

// Quoted is for the template of that name.
func (p runPage) Quoted(q award.Question) quoted { return quoted{q, p} }

// Shows reports whether a citation is of one of the run's files.
func (p runPage) Shows(c award.Citation) bool {
	file, _ := source.Split(c, p.inputNames())
	return file != ""
}

func (p runPage) inputNames() (names []string) {
	for _, name := range p.Inputs {
		names = append(names, strings.TrimPrefix(name, run.InputsDir+"/"))
	}
	return names
}
