package casefile

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// panel reads who marks, and where. It comes before the suppliers, whose marks name the evaluators.
func (p *parser) panel(root *syntax.Node) {
	for _, key := range []string{"panel", "score_sheets", "consensus"} {
		if n := root.Get(key); p.Is(n, syntax.List) && len(n.Children) > 0 && len(p.c.Method.Marked()) == 0 {
			p.failf(n, "the method has no criterion for evaluators to mark; add one with a highest mark (`max`), or remove this")
			return
		}
	}
	if list := root.Get("panel"); len(list.Items()) > tender.MaxEvaluators {
		p.failf(list, "there are %d evaluators, and the limit is %d; list only those who mark", len(list.Items()), tender.MaxEvaluators)
		return
	}
	for _, n := range root.Get("panel").Items() {
		switch name := p.id(p.filled(n)); {
		case name == "":
		case notation.FoldName(name) == "":
			p.failf(n, "%s has no letter or digit; give the evaluator's name", notation.Quote(name))
		case p.c.Evaluator(name) != "":
			p.failf(n, "%s is on the panel twice; give each evaluator a name of their own", notation.Quote(name))
		default:
			p.c.Panel = append(p.c.Panel, name)
		}
	}
	for _, n := range root.Get("score_sheets").Items() {
		if sheet := p.source(p.filled(n), nil, nil); sheet != nil {
			p.c.ScoreSheets = append(p.c.ScoreSheets, sheet)
		}
	}
}

func (p *parser) consensus(list *syntax.Node) {
	const part = "a consensus"
	marked := p.c.Method.Marked()
	if len(marked) == 0 || len(list.Items()) == 0 {
		return
	}
	for _, n := range p.objects(list, part) {
		before := p.Len()
		c := tender.Consensus{
			Supplier: p.id(p.required(n, "supplier", part)), Criterion: p.id(p.required(n, "criterion", part)),
			Reason: p.text(p.required(n, "reason", part)), At: n.At(),
		}
		score := p.required(n, "score", part)
		i := slices.IndexFunc(marked, func(m tender.Criterion) bool { return m.ID == c.Criterion })
		twin := slices.IndexFunc(p.c.Consensus, func(o tender.Consensus) bool { return o.Supplier == c.Supplier && o.Criterion == c.Criterion })
		switch {
		case p.Len() > before:
		case c.Reason == "":
			p.failf(n.Get("reason"), "the record needs the reason for an agreed score; write it")
		case i < 0:
			p.failf(n.Get("criterion"), "evaluators mark no criterion %s; name one that they do, such as %s", notation.Quote(c.Criterion), marked[0].ID)
		case p.c.Tabulation == nil && !slices.ContainsFunc(p.c.Suppliers, func(s tender.Supplier) bool { return s.ID == c.Supplier }):
			p.failf(n.Get("supplier"), "no supplier has the id %s; give the id of its entry", notation.Quote(c.Supplier))
		case twin >= 0:
			p.Addf(n, "a score for %s on %s is also agreed at %s; keep one", c.Supplier, c.Criterion, p.c.Consensus[twin].At)
		default:
			c.Score = orZero(p.number(score, upTo(*marked[i].Max)))
			p.c.Consensus = append(p.c.Consensus, c)
		}
	}
}

func (p *parser) scores(byCriterion *syntax.Node) map[string][]tender.Mark {
	if !p.Is(byCriterion, syntax.Map) || len(byCriterion.Children) == 0 {
		return nil
	}
	criteria := p.c.Method.Criteria
	if len(criteria) == 0 {
		p.failf(byCriterion, "the method has no criteria to score; remove the scores, or add criteria and award by points (`type: weighted`)")
		return nil
	}
	var ids []string
	for _, c := range criteria {
		ids = append(ids, c.ID)
	}
	scores := map[string][]tender.Mark{}
	for _, n := range byCriterion.Entries() {
		switch i := slices.Index(ids, n.Key); {
		case i < 0:
			p.Unknown(n, "scores", ids)
		case criteria[i].Term != "":
			p.failf(n, "this criterion is scored from the term %s; remove the score", criteria[i].Term)
		case n.Kind != syntax.Null:
			scores[n.Key] = p.marks(n, criteria[i])
		}
	}
	return scores
}

// marks takes a list with a mark for each member of the panel to be in the panel's order.
func (p *parser) marks(score *syntax.Node, c tender.Criterion) []tender.Mark {
	given, panel := score.Children, p.c.Panel
	switch {
	case score.IsScalar():
		given = []*syntax.Node{score}
	case len(given) == 0:
		p.failf(score, "this holds no score; give one, or remove the key")
	case score.Kind == syntax.List && len(panel) > 0 && len(given) > len(panel):
		p.failf(score, "there are %d marks, and the panel is of %d; say whose each one is", len(given), len(panel))
	}
	var marks []tender.Mark
	for i, n := range given {
		mark := tender.Mark{At: n.At()}
		if score.Kind == syntax.Map {
			mark.By = p.evaluator(n)
		} else if score.Kind == syntax.List && len(given) == len(panel) {
			mark.By = panel[i]
		}
		if n.Kind == syntax.Map && p.object(n, "a mark") {
			mark.Comment = p.text(n.Get("comment"))
			if n = p.required(n, "score", "a mark"); n == nil {
				continue
			}
		}
		named := *n // a message names the criterion, which an entry of a list lacks
		named.Key = strings.TrimSpace(score.Key + " " + mark.By)
		mark.Value = orZero(p.number(p.filled(&named), upTo(*c.Max)))
		marks = append(marks, mark)
	}
	return marks
}

func (p *parser) evaluator(n *syntax.Node) string {
	if len(p.c.Panel) == 0 {
		return notation.Clean(n.Key)
	}
	name := p.c.Evaluator(n.Key)
	if name == "" {
		p.Addf(n, "%s is not on the panel, which is %s; correct the name, or add it to the panel", notation.Quote(n.Key), strings.Join(p.c.Panel, ", "))
	}
	return name
}

func (p *parser) envelopes(method *syntax.Node) {
	n := method.Get("envelopes")
	switch {
	case !p.Scalar(n) || n.String() == "1":
	case n.String() != "2":
		p.failf(n, "%s is not known; use 1 or 2", notation.Quote(n.Text))
	case p.c.Tabulation != nil:
		p.failf(n, "a tabulation shows every price at once; give each supplier a price file of its own, or use one envelope")
	default:
		p.c.Method.Envelopes = 2
	}
}

// sealable refuses a price that is typed into a case of two envelopes, which would be published with it. It quotes none.
func (p *parser) sealable(entry *syntax.Node) bool {
	typed := slices.IndexFunc(slices.Concat(entry.Entries(), entry.Get("terms").Entries()), func(n *syntax.Node) bool {
		name, _ := notation.TermName(n.Key)
		return n.Kind != syntax.Null && (n.Key == "lines" && len(n.Children) > 0 || slices.Contains(offer.Priced, name))
	})
	if typed >= 0 {
		p.Addf(entry, "with two envelopes the case is published before any price is opened; move this supplier's prices into its price file")
	}
	return typed < 0
}

// distinctFiles refuses a file that has two uses. A price file would be stored under the other.
func (p *parser) distinctFiles() {
	used := map[string]*tender.Source{}
	for _, s := range p.c.Sources() {
		used[s.Name] = s
	}
	for _, s := range slices.Concat(p.c.ScoreSheets, p.c.Technical()) {
		if first := used[s.Name]; first != nil {
			p.failf(p.files[s], "%s is also named at %s; give each use a file of its own", notation.Quote(s.Name), first.At)
		}
		used[s.Name] = s
	}
}

// reason reads why a bid is out of the running.
func (p *parser) reason(n *syntax.Node, example string) string {
	text := p.text(n)
	yes, isBool := notation.Bool(text)
	if !isBool {
		return text
	}
	if yes {
		p.failf(n, "the record needs the reason; write it, such as %s", example)
	}
	return ""
}
