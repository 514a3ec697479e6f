package report

import (
	"cmp"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/memo"
)

var trialResults = map[award.Status]string{award.Recommended: "Taken", award.NeedsReview: "Open until the questions are settled", award.NoAward: "No bid can win"}

// alternates shows why the alternates in order stop where they do.
func (p *page) alternates() {
	if len(p.c.AlternatesTried) == 0 {
		return
	}
	p.section("alternates", "Alternates in order")
	p.write(`<p class="aside">The longest run of alternates for which an eligible bid is within the budget of § is bought, and every bid is ranked on it.</p>`, p.amount(p.c.Budget))
	p.table("", "Runs of alternates that were tried")
	p.write(`<th>Base bid with</th><th>Lowest bid</th><th class="n">Price</th><th>Result</th>` + endHead)
	for _, t := range p.c.AlternatesTried {
		p.write(`<tr§><th scope="row">§</th>`, when(t.Status == award.Recommended, ` class="winner"`), cmp.Or(strings.Join(t.Alternates, ", "), "None of them"))
		if t.Lowest == nil {
			p.write(`<td>Every bid lacks a price or fails a requirement</td><td></td>`)
		} else {
			p.write(`<td>§</td>`, memo.Name(p.c.Bid(t.Supplier)))
			p.figure(p.amount(t.Lowest), figure.PriceGap(p.c.Currency, *t.Lowest, *p.c.Budget, "the budget"))
		}
		p.write(`<td><strong class="§">§</strong></td>`+endRow, statusTones[t.Status], trialResults[t.Status])
	}
	p.write(endTable)
}
