package casefile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// directTerms may stand in a supplier's entry as well as under its terms.
var directTerms = []string{"submitted", "valid_until", "price_usd", "delivery_days", "warranty_months"}

// suppliers checks scores only against a sound method, so that one mistake gives one message.
func (p *parser) suppliers(list *syntax.Node, methodSound bool) {
	if len(list.Items()) > tender.MaxBids {
		p.failf(list, "there are %d bids, and the limit for one case is %d; split the case", len(list.Items()), tender.MaxBids)
		return
	}
	entries := p.objects(list, "a supplier")
	sources := idSet{}
	for _, n := range entries {
		s := p.supplier(n)
		if methodSound {
			s.Scores = p.scores(n.Get("scores"))
		}
		if s.Source != nil {
			if first := sources[s.Source.Name]; first != nil {
				p.failf(n.Get("source"), "%s is also the source at %s; give each supplier its own file, or name it as the tabulation",
					notation.Quote(s.Source.Name), first.At())
			}
			sources[s.Source.Name] = n.Get("source")
		}
		p.c.Suppliers = append(p.c.Suppliers, s)
	}
	p.nameAfterSources()
	seen := idSet{}
	for i, s := range p.c.Suppliers {
		p.unique(seen, s.ID, entries[i])
	}
	p.revisions(entries)
}

func (p *parser) supplier(n *syntax.Node) tender.Supplier {
	before := p.Len()
	s := tender.Supplier{
		ID: p.id(n.Get("id")), Name: p.text(n.Get("name")), At: n.At(),
		Source:            p.source(n.Get("source"), n.Get("sha256"), n.Get("reading")),
		Technical:         p.source(n.Get("technical"), nil, nil),
		PenaltyPercent:    orZero(p.number(n.Get("penalty_percent"), anyPercent)),
		PreferencePercent: orZero(p.number(n.Get("preference_percent"), partPercent)),
		Excluded:          p.reason(n.Get("excluded"), "No bid bond"),
		Withdrawn:         p.reason(n.Get("withdrawn"), "By letter of 3 March"),
		Supersedes:        p.optionalID(n.Get("supersedes")),
	}
	if s.Supersedes != "" {
		s.NoPenalty = n.Get("penalty_percent") != nil && s.PenaltyPercent.Sign() == 0
		s.NoPreference = n.Get("preference_percent") != nil && s.PreferencePercent.Sign() == 0
	}
	sealed := p.c.Method.TwoEnvelopes()
	if !sealed || p.sealable(n) {
		s.Entered = p.entered(n)
	}
	if n.Get("id") == nil {
		s.ID, s.Unnamed = p.optionalID(n.Get("name")), s.Source != nil || p.c.Tabulation != nil
	}
	mistyped := slices.ContainsFunc(n.Children, func(c *syntax.Node) bool { return !slices.Contains(keys["a supplier"], c.Key) })
	switch {
	case p.Len() > before || mistyped:
	case s.ID == "" && s.Source == nil:
		p.Addf(n, "a supplier has no id; add it")
	case p.c.Tabulation != nil && s.Source != nil:
		p.failf(n.Get("source"), "the tabulation holds all the bids; add this bid to it, or give every supplier a file of its own (`source`) instead")
	case p.c.Tabulation != nil || s.Source != nil || s.Excluded != "" || s.Withdrawn != "":
	case sealed:
		p.Addf(n, "supplier %s has no price file; add it (`source`)", notation.Quote(s.ID))
	case s.Entered == nil:
		p.Addf(n, "supplier %s has no offer; add its file (`source`), or enter its terms or lines", notation.Quote(s.ID))
	}
	return s
}

func (p *parser) entered(n *syntax.Node) *offer.Offer {
	direct := slices.DeleteFunc(slices.Clone(n.Entries()), func(c *syntax.Node) bool {
		return c.Kind == syntax.Null || !slices.Contains(directTerms, c.Key)
	})
	o := &offer.Offer{At: n.At()}
	p.Fill(o, direct, n.Get("terms"), n.Get("lines"))
	if len(direct)+len(n.Get("terms").Entries())+len(o.Lines) == 0 {
		return nil
	}
	return o
}

// nameAfterSources gives each entry with only a source its file's name as its id,
// without the folder and extension where that leaves it unique.
func (p *parser) nameAfterSources() {
	short := func(s tender.Supplier) string {
		if s.ID != "" || s.Source == nil {
			return s.ID
		}
		return notation.Clean(strings.TrimSuffix(path.Base(s.Source.Name), path.Ext(s.Source.Name)))
	}
	uses := map[string]int{"": 1}
	for _, s := range p.c.Suppliers {
		uses[strings.ToLower(short(s))]++
	}
	for i, s := range p.c.Suppliers {
		if id := short(s); s.ID == "" && s.Source != nil {
			if uses[strings.ToLower(id)] > 1 {
				id = s.Source.Name
				if uses[strings.ToLower(id)]++; uses[strings.ToLower(id)] > 1 {
					id += " " + strconv.Itoa(i+1)
				}
			}
			p.c.Suppliers[i].ID = id
		}
	}
}

func (p *parser) revisions(entries []*syntax.Node) {
	var ids []string
	revises := map[string]string{}
	for _, s := range p.c.Suppliers {
		ids, revises[s.ID] = append(ids, s.ID), s.Supersedes
	}
	for i, s := range p.c.Suppliers {
		if s.Supersedes == "" {
			continue
		}
		earlier := s.Supersedes
		for steps := 0; earlier != "" && earlier != s.ID && steps < len(ids); steps++ {
			earlier = revises[earlier]
		}
		n := entries[i].Get("supersedes")
		if _, listed := revises[s.Supersedes]; !listed && p.c.Tabulation == nil {
			p.failf(n, "no supplier has the id %s; name the earlier entry, and keep it in the list", notation.Quote(s.Supersedes))
		} else if earlier == s.ID {
			p.failf(n, "%s would end up superseding itself; keep this (`supersedes`) only on the later entry", notation.Quote(s.ID))
		}
	}
}
