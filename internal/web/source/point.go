package source

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/work"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// Parameters are those of an address that points at a place.
const Parameters = "supplier lot item figure step test term question quote at text sheet row page haste"

// A Run is a published one.
type Run struct {
	*audit.Run
	dir audit.Dir
}

// Load reads a run's documents, as its attestation lists them, or finds them kept.
func (v *Viewer) Load(ctx context.Context, dir audit.Dir) (Run, error) {
	const perLine = 600
	attestation, err := dir.Get(ctx, run.AttestationFile)
	if err != nil {
		return Run{}, err
	}
	key := "run " + dir.Key + " " + store.Digest(attestation)
	r, ok := get[*audit.Run](&v.cache, key)
	if !ok {
		if r, err = audit.Load(ctx, dir); err != nil {
			return Run{}, err
		}
		v.cache.put(key, r, perLine*(100+len(r.Comparison.Items))*(1+len(r.Comparison.Suppliers)))
	}
	return Run{r, dir}, nil
}

// File returns one of the run's inputs.
func (r Run) File(name string) (File, error) {
	i := slices.IndexFunc(r.Admission.Inputs, func(in run.Input) bool { return in.Name == name && in.SHA256 != "" })
	if i < 0 {
		return File{}, ErrNoPlace
	}
	f := File{Tenant: r.Admission.Tenant, SHA256: r.Admission.Inputs[i].SHA256, Request: work.RequestFor(&r.Admission, name)}
	f.Request.Reading, f.Request.Profiles = r.read(name).Reading, nil
	f.Scanned = r.read(name).Proof != nil && r.read(name).Proof.Recognised
	f.Data = func(ctx context.Context) ([]byte, error) {
		data, err := r.dir.Get(ctx, path.Join(run.InputsDir, name))
		if err == nil && store.Digest(data) != f.SHA256 {
			err = notShown(name + " is not as it was signed, so it is not shown; restore the run from a copy")
		}
		return data, err
	}
	return f, nil
}

func (r Run) read(name string) offer.File {
	if i := slices.IndexFunc(r.Facts.Readings, func(f offer.File) bool { return f.Source == name }); i >= 0 {
		return r.Facts.Readings[i]
	}
	return offer.File{}
}

// A Pointer is what an address points at.
type Pointer struct {
	File string
	// Caption says what the run makes of it.
	Caption string
	// Targets are tried in order. The last of several is where a price begins whose sum is printed nowhere.
	Targets []view.Target
}

// Point reads an address's Parameters. One that names nothing in the run gives ErrNoPlace.
func (r Run) Point(query url.Values) (p Pointer, err error) {
	switch {
	case query.Has("question"):
		p = r.quote(query.Get("question"), number(query, "quote"))
	case query.Has("supplier"):
		p = r.figure(query)
	default:
		p = r.cite(award.Citation(query.Get("at")), nil, view.Target{Quote: query.Get("text")})
	}
	if p.File == "" {
		return p, ErrNoPlace
	}
	for i := range p.Targets {
		p.Targets[i] = Turned(p.Targets[i], query)
	}
	return p, nil
}

// Turned gives a target the part of the file that an address turns to.
func Turned(t view.Target, query url.Values) view.Target {
	t.Sheet, t.Row, t.Page = number(query, "sheet"), number(query, "row"), number(query, "page")
	return t
}

// number is 0 for a parameter that is absent, and -1 for one that is no number.
func number(query url.Values, name string) int {
	if n, err := strconv.Atoi(cmp.Or(query.Get(name), "0")); err == nil {
		return n
	}
	return -1
}

func at[T any](all []T, i int) *T {
	if i < 0 || i >= len(all) {
		return nil
	}
	return &all[i]
}

// Split parts a citation into one of the files and a place in it. The file is empty if it names none.
func Split(c award.Citation, files []string) (file string, place offer.Place) {
	text := string(c)
	if _, entered, ok := strings.Cut(text, "as entered in "); ok {
		text = entered
	}
	for _, name := range files {
		if rest, ok := strings.CutPrefix(text+", ", name+", "); ok && len(name) > len(file) && !strings.HasPrefix(rest, "as answered by ") {
			file, place = name, offer.Place(strings.TrimSuffix(rest, ", "))
		}
	}
	return file, place
}

// cite completes a target with a citation's place, and with the bid that it is about, if any.
func (r Run) cite(c award.Citation, b *award.Bid, t view.Target) (p Pointer) {
	var files []string
	for _, in := range r.Admission.Inputs {
		files = append(files, in.Name)
	}
	p.File, t.At = Split(c, files)
	if tables := r.read(p.File).Tabulations; len(tables) == 1 && b != nil {
		t.Contract, t.Bidder = tables[0].CaseID, b.Name
		// The case may call a bidder otherwise than the tabulation does.
		if i := slices.IndexFunc(tables[0].Offers, func(o offer.Offer) bool { return strings.EqualFold(o.Name, b.ID) }); i >= 0 {
			t.Bidder = tables[0].Offers[i].Name
		}
	}
	p.Targets = []view.Target{t}
	return p
}

func bidOf(o *award.Outcome, id string) *award.Bid {
	return at(o.Suppliers, slices.IndexFunc(o.Suppliers, func(b award.Bid) bool { return b.ID == id }))
}

func (r Run) quote(id string, n int) Pointer {
	q := r.Comparison.Question(id)
	if q == nil {
		return Pointer{}
	}
	var b *award.Bid
	if len(q.Suppliers) > 0 {
		b = bidOf(&r.Comparison.Outcome, q.Suppliers[0])
	}
	if quote := at(q.Quotes, n); quote != nil {
		return r.cite(quote.At, b, view.Target{Quote: quote.Text})
	}
	return Pointer{}
}

// termOf names the term that each kind of step applies.
var termOf = map[award.StepKind]string{
	award.StepDiscount: offer.DiscountPercent, award.StepFreight: offer.Freight, award.StepTax: offer.TaxRate, award.StepLifeCycle: offer.AnnualCost,
}

func (r Run) figure(query url.Values) Pointer {
	c := &r.Comparison
	// Under a split award the whole has the lines and the terms, and each lot its own working.
	whole := bidOf(&c.Outcome, query.Get("supplier"))
	b := whole
	if lot := at(c.Lots, slices.IndexFunc(c.Lots, func(l award.Lot) bool { return l.ID == query.Get("lot") })); lot != nil {
		b = bidOf(&lot.Outcome, query.Get("supplier"))
	}
	if b == nil || whole == nil {
		return Pointer{}
	}
	stated := func(from award.Citation, caption, name string, term offer.Term) Pointer {
		p := r.cite(from, whole, view.Target{Figure: term.Number, Item: name, Quote: term.Text})
		p.Caption = whole.Name + ": " + caption
		return p
	}
	step, test := at(b.Working, number(query, "step")), at(whole.Tests, number(query, "test"))
	term, hasTerm := whole.Terms[query.Get("term")]
	switch {
	case query.Has("item"):
		return r.line(whole, number(query, "item"), query.Get("figure") == "amount")
	case query.Has("step") && step == nil, query.Has("test") && test == nil, query.Has("term") && !hasTerm:
		return Pointer{}
	case query.Has("step") && step.Kind == award.StepExchange:
		return stated(step.From, step.Label, "", offer.Term{Number: new(r.Admission.Case.ExchangeRates[whole.Currency])})
	case query.Has("step") && step.Kind != award.StepBase:
		return stated(step.From, step.Label, termOf[step.Kind], whole.Terms[termOf[step.Kind]])
	case query.Has("step"):
		alone := *b
		alone.Price, alone.Working = nil, b.Working[:1]
		return r.price(&alone, whole)
	case query.Has("test"):
		return stated(test.From, test.Stated, test.Requirement, offer.Term{Number: test.Value, Text: test.Stated})
	case query.Has("term"):
		return stated(citation(whole, term.At), strings.ReplaceAll(query.Get("term"), "_", " "), query.Get("term"), term)
	}
	return r.price(b, whole)
}

func citation(b *award.Bid, place offer.Place) award.Citation {
	return award.Citation(strings.TrimSuffix(b.Source+", "+string(place), ", "))
}

func (r Run) line(b *award.Bid, index int, amount bool) Pointer {
	line, item := at(b.Lines, slices.IndexFunc(b.Lines, func(l award.Line) bool { return l.Item == index })), at(r.Comparison.Items, index)
	if line == nil || item == nil {
		return Pointer{}
	}
	figure, what := cmp.Or(line.Stated, &line.Amount), "amount"
	if line.UnitPrice != nil && !amount {
		figure, what = line.UnitPrice, "unit price"
	}
	p := r.cite(citation(b, line.At), b, view.Target{Figure: figure, Second: amount && line.UnitPrice != nil && line.UnitPrice.Equal(*figure), Item: item.ID + " " + item.Description})
	p.Caption = fmt.Sprintf("%s: %s of %.100s, %s", b.Name, what, cmp.Or(item.Description, item.ID), figure.Grouped())
	return p
}

// price looks for each running total of a bid's working, the last first, and then for its first line.
func (r Run) price(b, whole *award.Bid) Pointer {
	from := citation(whole, whole.Terms[offer.Price].At)
	var sums []money.Decimal
	if base := at(b.Working, 0); base != nil {
		from = cmp.Or(base.From, from)
	} else if len(whole.Lines) > 0 {
		from = citation(whole, whole.Lines[0].At)
	}
	for _, step := range slices.Backward(b.Working) {
		if step.Kind == award.StepBase || termOf[step.Kind] != "" && step.Kind != award.StepLifeCycle {
			sums = append(sums, step.Total)
		}
	}
	p := r.cite(from, whole, view.Target{})
	if p.File == "" { // a person gave the price
		p = r.cite(award.Citation(whole.Source), whole, view.Target{})
	}
	start := p.Targets[0]
	p.Caption, p.Targets = b.Name, nil
	if b.Price != nil {
		p.Caption += ": " + r.Comparison.Currency.Format(*b.Price)
	} else if len(sums) > 0 {
		p.Caption += ": " + b.Working[0].Currency.Format(sums[0])
	}
	for i := range sums {
		sum := start
		sum.Figure, sum.Sum = &sums[i], true
		p.Targets = append(p.Targets, sum)
	}
	first := at(whole.Lines, slices.IndexFunc(whole.Lines, func(l award.Line) bool { return l.At == start.At }))
	if first != nil {
		start = *cmp.Or(at(r.line(whole, first.Item, false).Targets, 0), &start)
	}
	if first != nil || len(sums) == 0 {
		p.Targets = append(p.Targets, start)
	}
	return p
}
