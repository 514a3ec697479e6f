// Package casefile decodes and validates a case. It is strict, because a key that is ignored
// is a requirement switched off.
//
// values.go has the keys of each part and reads single values. Each other file reads one part of a case.
package casefile

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/proposal"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// schemaName is the one version of the format that Parse reads.
const schemaName = "bidproof/case/1"

// maxSize is the most bytes that a case file may hold.
const maxSize = 64 << 20

// Parse reads a case: as JSON if name ends in .json, and otherwise as YAML. Each line of the error
// is one problem, with its file, line and remedy. It checks a source's name, not its existence.
func Parse(name string, data []byte) (tender.Case, error) { return parse(name, data, true) }

// ParseDraft is Parse for a case that may have no bids yet.
func ParseDraft(name string, data []byte) (tender.Case, error) { return parse(name, data, false) }

// A parser fills in one case, and goes on after a problem to find the others.
type parser struct {
	proposal.Decoder
	c tender.Case
	// files holds the value that names each file.
	files map[*tender.Source]*syntax.Node
}

func parse(name string, data []byte, needBids bool) (tender.Case, error) {
	root, err := Tree(name, data)
	if err != nil {
		return tender.Case{}, err
	}
	p := read(name, root)
	if needBids && p.Len() == 0 && len(p.c.Suppliers) == 0 && p.c.Tabulation == nil {
		p.Addf(root, "the case has no bids; list them under suppliers, or name a tabulation")
	}
	if err := p.Err(name); err != nil {
		return tender.Case{}, err
	}
	return p.c, nil
}

func read(name string, root *syntax.Node) *parser {
	p := &parser{
		Decoder: proposal.Decoder{Problems: &syntax.Problems{}, Style: proposal.StyleOf(root), Strict: true},
		c:       tender.Case{File: name, Method: tender.DefaultMethod()},
		files:   map[*tender.Source]*syntax.Node{},
	}
	// Another version has other keys, so nothing more can be said of it.
	if p.schema(root.Get("schema")); p.Len() == 0 {
		p.fill(root)
	}
	return p
}

// Tree returns a case's keys and values, unchecked.
func Tree(name string, data []byte) (*syntax.Node, error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s: it is larger than %d MiB, which is the limit; move the bids into files of their own", name, maxSize>>20)
	}
	text, err := notation.Text(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	root := &syntax.Node{}
	switch {
	case strings.TrimSpace(text) == "":
	case strings.EqualFold(path.Ext(name), ".json"):
		root, err = syntax.JSON(text)
	default:
		root, err = syntax.YAML(text)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s, %w", name, err)
	case root.Kind == syntax.Null:
		return nil, fmt.Errorf("%s: it is empty; remove it, and start a case afresh (`bidproof init`)", name)
	case root.Kind != syntax.Map:
		return nil, fmt.Errorf("%s, %w", name, root.Errorf("this is not a case; give one with a reference (`case_id`) and its bids (`suppliers`)"))
	}
	return root, nil
}

func (p *parser) schema(n *syntax.Node) {
	if !p.Scalar(n) || n.String() == schemaName {
		return
	}
	remedy := "write " + schemaName
	if version, err := strconv.Atoi(strings.TrimPrefix(n.String(), "bidproof/case/")); err == nil && version > 1 {
		remedy = "this bidproof reads " + schemaName + ", so use a newer one"
	}
	p.failf(n, "%s is not known; %s", notation.Quote(n.Text), remedy)
}

func (p *parser) fill(root *syntax.Node) {
	p.object(root, "the case")
	p.c.ID = p.id(p.required(root, "case_id", "the case"))
	p.c.Description = p.text(root.Get("description"))
	p.currencies(root)
	p.c.EvaluationDate = p.date(root.Get("evaluation_date")).Date()
	p.c.Deadline = p.date(root.Get("deadline"))
	p.c.Estimate = p.ownAmount(root.Get("estimate"))
	p.c.TaxBasis = choice(p, root.Get("tax_basis"), "", tender.Net, tender.Gross)
	p.tabulation(root.Get("tabulation"))
	p.requirements(root.Get("requirements"))
	p.items(root.Get("items"))
	p.lots(root.Get("lots"))
	before := p.Len()
	p.method(root.Get("method"), root.Get("items"))
	methodSound := p.Len() == before
	p.splitting(root, methodSound)
	p.Named = p.c.Terms()
	if methodSound {
		p.panel(root)
	}
	if p.suppliers(root.Get("suppliers"), p.Len() == before); methodSound {
		p.consensus(root.Get("consensus"))
	}
	p.distinctFiles()
}

// currencies settles the case's currency before any amount is read. Where the key is absent,
// the budget or the estimate may name it.
func (p *parser) currencies(root *syntax.Node) {
	if n := root.Get("currency"); p.Scalar(n) {
		var err error
		p.c.Currency, err = money.ParseCurrency(n.Text)
		p.Check(n, err)
	} else if root.Get("requirements", "budget_usd") != nil {
		p.c.Currency = "USD"
	}
	for _, n := range []*syntax.Node{root.Get("requirements", "budget"), root.Get("estimate")} {
		if a, err := (notation.Style{Mark: notation.Point}).Amount(n.String()); err == nil && p.c.Currency == "" {
			p.c.Currency = a.Currency
		}
	}
	if p.c.Currency != "" {
		p.Style.Currencies = []money.Currency{p.c.Currency}
	}
	rates := root.Get("exchange_rates")
	if !p.Is(rates, syntax.Map) || len(rates.Children) == 0 {
		return
	}
	if root.Get("currency") == nil && p.c.Currency == "" {
		p.failf(rates, "a rate converts to the case's currency, which is not given; give one (`currency: USD`)")
	}
	p.c.ExchangeRates = map[money.Currency]money.Decimal{}
	for _, n := range rates.Entries() {
		currency, err := money.ParseCurrency(n.Key)
		rate := p.number(p.filled(n), aboveZero)
		_, repeated := p.c.ExchangeRates[currency]
		switch {
		case !p.Check(n, err) || rate == nil:
		case repeated:
			p.failf(n, "%s has two rates; keep one", currency)
		case currency == p.c.Currency && !rate.Equal(money.FromInt(1)):
			p.failf(n, "this is the case's own currency; list the others, each with what one unit of it costs in %s", currency)
		default:
			p.c.ExchangeRates[currency] = *rate
			if currency != p.c.Currency {
				p.Style.Currencies = append(p.Style.Currencies, currency)
			}
		}
	}
}
