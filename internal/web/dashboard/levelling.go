package dashboard

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/levelling"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

// fewItems is how many items each line's list of choices holds. The page's script adds any others when that list is opened.
const fewItems = 30

// matchField starts the name of a line's field, which ends with the id of its question.
const matchField = "match-"

type gridPage struct {
	*levelling.Page
	api.Terms
	Run      *index.Run
	Leader   *string
	Query    levelling.Query
	AllItems []award.Item
	Closed   string
	Sent     url.Values
}

// Changeable reports whether the page is a form.
func (p gridPage) Changeable() bool {
	asks := func(l award.Line) bool { return l.Quoted != nil && l.Quoted.Question != "" }
	return p.Closed == "" && p.NoDecision == nil && p.NoUpload == nil && slices.ContainsFunc(p.lines(), asks)
}

// ProposedHere counts the page's proposed matches.
func (p gridPage) ProposedHere() int {
	return len(slices.DeleteFunc(p.lines(), func(l award.Line) bool { return l.Quoted == nil || l.Quoted.Match != award.MatchProposed }))
}

func (p gridPage) lines() (all []award.Line) {
	for _, c := range p.Columns {
		all = append(all, c.Unmatched...)
	}
	for _, r := range p.Rows {
		for _, c := range r.Cells {
			all = append(all, c.Lines...)
		}
	}
	return all
}

// Any reports whether some column has a thing that the foot of the grid shows.
func (p gridPage) Any(what string) bool {
	return slices.ContainsFunc(p.Columns, func(c levelling.Column) bool {
		return map[string]bool{"itemised": c.Itemised, "unmatched": len(c.Unmatched) > 0, "filled": c.Filled != nil, "besides": p.Besides(c) != nil}[what]
	})
}

// Besides returns what a complete bid's price holds beyond its lines, or nil for nothing.
func (gridPage) Besides(c levelling.Column) *money.Decimal {
	if c.Price == nil || !c.Itemised || !c.Comparable || c.Gaps > 0 || c.Price.Equal(c.Sum) {
		return nil
	}
	return new(c.Price.Sub(c.Sum))
}

// Unsure reports whether the rows were made by joining lines that are not word for word the same.
func (p gridPage) Unsure() bool {
	return !p.Listed && p.Marked[levelling.Matched]+p.Marked[levelling.Gap] > 0
}

// Leads reports whether a bid comes first.
func (p gridPage) Leads(c levelling.Column) bool { return p.Leader != nil && *p.Leader == c.ID }

// Turn returns the first row or column of the page before or after this one, or nothing where there is none.
func (p gridPage) Turn(across bool, way int) string {
	first, step, all := p.Query.Offset, p.Query.Limit, p.Found
	if across {
		first, step, all = p.Query.Column, levelling.Across, p.Bids
	}
	if way < 0 && first == 0 || way > 0 && first+step >= all {
		return ""
	}
	return strconv.Itoa(max(0, first+way*step))
}

// Showing says which part of the grid this is.
func (p gridPage) Showing() string {
	part := func(first, n, all int, noun string) string {
		if n == all || n == 0 {
			return figure.Count(all, noun)
		}
		return money.FromInt(int64(first+1)).Grouped() + " to " + money.FromInt(int64(first+n)).Grouped() + " of " + figure.Count(all, noun)
	}
	return part(p.Query.Offset, len(p.Rows), p.Found, "item") + ", " + part(p.Query.Column, len(p.Columns), p.Bids, "bid")
}

type markTab struct {
	Mark  levelling.Mark
	Label string
	Count int
}

// Tabs lists the marks that the grid has.
func (p gridPage) Tabs() []markTab {
	tabs := []markTab{{"", "All items", p.Items}}
	labels := map[levelling.Mark]string{levelling.Gap: "Gaps", levelling.Outlier: "Outliers", levelling.Matched: "In other words", levelling.Slip: "Slips"}
	for _, mark := range levelling.Marks() {
		if p.Marked[mark] > 0 || mark == p.Query.Mark {
			tabs = append(tabs, markTab{mark, labels[mark], p.Marked[mark]})
		}
	}
	return tabs
}

// Has reports whether a cell has a mark.
func (gridPage) Has(c levelling.Cell, mark levelling.Mark) bool {
	return slices.Contains(c.Marks, mark)
}

// Covering names the item whose price includes that of a cell.
func (p gridPage) Covering(c levelling.Cell) string {
	return cmp.Or(p.AllItems[*c.CoveredBy].Description, p.AllItems[*c.CoveredBy].ID)
}

// Against says how far an outlier is from the others.
func (gridPage) Against(c levelling.Cell) string {
	switch {
	case c.Amount == nil || c.Median == nil || c.Median.Sign() <= 0 || c.Amount.Equal(*c.Median):
		return "Outlier"
	case c.Amount.Cmp(*c.Median) > 0:
		return "High +" + wholePercent(c.Amount.Sub(*c.Median), *c.Median)
	}
	return "Low −" + wholePercent(c.Median.Sub(*c.Amount), *c.Median)
}

func wholePercent(part, whole money.Decimal) string {
	share := part.Mul(money.FromInt(100)).Rat()
	return money.Round(share.Quo(share, whole.Rat()), 0).Grouped() + "%"
}

// A gridLine is one line of a bid, for the part of the template that shows its words and its choices.
type gridLine struct {
	award.Line
	Supplier *levelling.Column
	// Field is empty where the match cannot be changed. Chosen is what a refused attempt held.
	Field, Chosen string
	Choices       []award.Item
}

// Line readies one of a column's lines.
func (p gridPage) Line(column int, l award.Line, changeable bool) gridLine {
	line := gridLine{Line: l, Supplier: &p.Columns[column]}
	if !changeable || l.Quoted == nil || l.Quoted.Question == "" {
		return line
	}
	line.Field = matchField + l.Quoted.Question
	if line.Chosen, line.Choices = p.Sent.Get(line.Field), p.AllItems; len(p.AllItems) > fewItems {
		// In a long list, a line is likeliest to be for an item that the bid lacks, or for one that it has in other words.
		line.Choices = nil
		for _, r := range p.Rows {
			if c := r.Cells[column]; len(line.Choices) < fewItems && (p.Has(c, levelling.Gap) || p.Has(c, levelling.Matched)) {
				line.Choices = append(line.Choices, r.Item)
			}
		}
		chosen := func(item award.Item) bool { return award.ForItem+":"+item.ID == line.Chosen }
		if i := slices.IndexFunc(p.AllItems, chosen); i >= 0 && !slices.ContainsFunc(line.Choices, chosen) {
			line.Choices = append(line.Choices, p.AllItems[i])
		}
	}
	return line
}

func (s *server) levelling(w http.ResponseWriter, r *http.Request) error {
	return s.showGrid(w, r, nil)
}

func (s *server) showGrid(w http.ResponseWriter, r *http.Request, problem *api.Problem) error {
	q, err := api.GridQuery(r.URL)
	if err != nil {
		return err
	}
	l, err := s.Service.Levelling(r.Context(), r.PathValue("tenant"), r.PathValue("run"))
	if err != nil {
		return err
	}
	body := gridPage{Page: l.Page(q), Terms: s.Service.Terms(r.Context()), Run: index.Of(l.Summary, nil), Leader: cmp.Or(l.Summary.Winner, l.Summary.Leader),
		Query: q, AllItems: l.Items(), Closed: l.Closed, Sent: r.PostForm}
	s.show(w, r, "levelling", &page{Title: "Levelling " + l.Summary.CaseID, Section: "runs", Body: body, Problem: problem})
	return nil
}

// changeMatches answers the lines' questions, and comes back to the same part of the new run's grid.
func (s *server) changeMatches(w http.ResponseWriter, r *http.Request) error {
	ctx, form := r.Context(), r.PostForm
	reply := audit.Reply{By: form.Get("by"), Reason: form.Get("reason")}
	for _, field := range slices.Compact(slices.Sorted(slices.Values(form["line"]))) {
		answer := cmp.Or(append(form[field], "")...)
		if answer == "" && form.Has("confirm") && slices.Contains(form["proposed"], field) {
			answer = award.AsRead
		}
		if answer != "" {
			reply.Answers = append(reply.Answers, audit.Said{Question: strings.TrimPrefix(field, matchField), Answer: answer})
		}
	}
	if len(reply.Answers) == 0 {
		return s.showGrid(w, r, &api.Problem{Status: http.StatusBadRequest, Message: "no match was confirmed or changed; choose an item for a line first"})
	}
	batch, err := s.Service.Answer(ctx, r.PathValue("tenant"), r.PathValue("run"), reply)
	if err != nil {
		return s.showGrid(w, r, s.Service.Explain(ctx, err))
	}
	http.Redirect(w, r, batchURL(batch)+"&grid="+url.QueryEscape(r.URL.RawQuery), http.StatusSeeOther)
	return nil
}
