package explanation

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/test/expect"
)

// cited ends text with a section that names and cites every bid, so that only text can be at fault.
func cited(c *award.Comparison, text string) Answer {
	text += "\n\n# Files\n\n"
	for _, entry := range newSheet(c).evidence.Suppliers {
		text += fmt.Sprintf("- {{%s.name}}: {{%[1]s.source}}\n", entry.ID)
	}
	return saying(c, text)
}

// gated checks each line of texts, in which ¶ is a line break. An empty rule expects a pass.
func gated(t *testing.T, c *award.Comparison, rule Rule, texts string) {
	t.Helper()
	s := newSheet(c)
	for text := range strings.Lines(strings.TrimSpace(texts)) {
		text = strings.TrimSpace(text)
		got := s.inspect(cited(c, strings.ReplaceAll(text, "¶", "\n"))).rejections
		if rule == "" && got != nil {
			t.Errorf("%s\n\twas rejected: %s", text, got[0])
		} else if rule != "" && !slices.ContainsFunc(got, func(r Rejection) bool { return r.Rule == rule && r.Remedy != "" }) {
			t.Errorf("%s\n\tdid not break the rule %q: %v", text, rule, got)
		}
	}
}

func TestLiteralFiguresAreRejected(t *testing.T) {
	c := memotest.Case(t, "workstations")
	gated(t, c, RuleFigure, `
		Northstar bid 120000.
		Northstar bid 100 dollars.
		Northstar delivers in thirty days.
		Northstar delivers in th**ir**ty days.
		Northstar delivers in thirtyy days.
		Northstar delivers in dreissig days.
		Northstar delivers in XXVIII days.
		Northstar delivers in twentyeight.
		Northstar delivers in one week.
		Northstar delivers within a month.
		Northstar offers a one-year warranty.
		Northstar offers next-day delivery.
		Northstar delivers before the year ends.
		Northstar delivers in a couple of days.
		Northstar bid USD one.
		Northstar bid a hundred grand.
		Northstar saves thousands.
		Northstar costs half as much.
		Northstar costs a third less.
		Northstar scored one.
		Northstar bid {{northstar.price}}0.
		Northstar bid {{northstar.price}}k.
		Northstar bid {{northstar.price}} million.
		Northstar bid -{{northstar.price}}.
		Northstar bid EUR {{northstar.price}}.
		Northstar bid {{northstar.price}} per unit.
		Northstar bid {{northstar.price}}{{northstar.price}}.
		Northstar delivers in {{northstar.delivery_days}} weeks.
		Northstar bid `+"`120000`"+`.
		Northstar bid &#49;&#50;.
		All four bids were read.
		Two bids are eligible.
		The case is rfp-001,000.
		## 28. Days to deliver`)
	gated(t, c, RuleForm, `
		Northstar bid １２０.
		Northstar bid ١٢٠.
		Northstar bid 十二万.
		Northstar delivers in ⅩⅩ.
		Northstar is ½ the cost.
		Northstar is &frac12; the cost.
		Harbor is el`+"\u200b"+`igible.
		Harbor is еligible.
		Harbor is `+"\u202e"+`elbigile.
		Northstar bid `+"\uE000"+`.
		Northstar bid ${{northstar.price}}.
		Harbor: ✓
		Northstar bid {northstar.price}.
		28. days is what Northstar needs`)
}

func TestMarkupIsRejected(t *testing.T) {
	c := memotest.Case(t, "workstations")
	gated(t, c, RuleForm, `
		See [the offer](offer).
		See ![the offer](offer).
		See [the offer].¶¶[the offer]: offer
		See <https://example>.
		See https://example.
		See www.example.
		Write to sales@example.
		Harbor is <s>not</s> eligible.
		Harbor is ~~not~~ eligible.
		Harbor is <!-- not --> eligible.
		<div>¶Hello¶</div>
		`+"```¶Hello¶```")
	if got := Gate(c, cited(c, strings.Repeat("Words. ", MaxAnalysis))); len(got) != 1 || got[0].Rule != RuleForm {
		t.Errorf("an endless analysis: %v", got)
	}
}

func TestFiguresStayWithTheirSupplier(t *testing.T) {
	gated(t, memotest.Case(t, "workstations"), RuleAttribution, `
		Northstar bid {{harbor.price}}.
		NORTHSTAR bid {{harbor.price}}.
		North**star** bid {{harbor.price}}.
		The price is {{harbor.price}}.
		At {{harbor.price}}, Northstar is good value.
		Harbor is slow. Northstar is not. It bid {{harbor.price}}.
		Harbor is slow. northstar bid {{harbor.price}}.
		Harbor is slow. The winner bid {{harbor.price}}.
		Harbor is slow. Its rival bid {{harbor.price}}.
		Harbor is slow. The local firm bid {{harbor.price}}.
		Cedar is dear. The cheapest bid costs {{cedar.price}}.
		Harbor is slow. Globex bid {{harbor.price}}.
		Harbor is slow, and the winner bid {{harbor.price}}.
		Harbor is slow. It beats Northstar with {{northstar.price}}.
		Harbor is slow; Cedar is dear. It bid {{harbor.price}}.
		Northstar is cheaper than Cedar, at {{cedar.price}}.
		Northstar beats Cedar with a price of {{cedar.price}}.
		Northstar, unlike Harbor, delivers in {{harbor.delivery_days}}.
		Northstar beats Harbor, which is late, and delivers in {{harbor.delivery_days}}.
		Northstar beats the dearest bid, Cedar, with {{cedar.price}}.
		Northstar and Harbor deliver in {{harbor.delivery_days}}.
		Northstar bid more than Harbor's {{northstar.price}}.
		Northstar beats the {{northstar.price}} quoted by Cedar.
		Northstar bid {{harbor.price}} for Harbor.
		Northstar bid {{harbor.price}} and Harbor bid {{northstar.price}}.
		## Northstar¶The price is {{harbor.price}}.
		## Northstar¶Harbor bid {{harbor.price}}.
		## Northstar¶### Price¶{{harbor.price}}
		- Northstar¶  - Price: {{harbor.price}}
		- Northstar¶  - Slower than Cedar¶  - Price: {{cedar.price}}
		- Northstar¶  - Cedar is dearer¶  - Price: {{cedar.price}}
		**Northstar**¶¶Price: {{harbor.price}}
		Supplier | Price¶-|-¶Northstar | {{harbor.price}}
		Price | Supplier¶-|-¶{{harbor.price}} | Northstar
		Supplier | Note | Price¶-|-|-¶Northstar | Harbor is cheaper | {{harbor.price}}
		Supplier | Beats | Price¶-|-|-¶Northstar | Harbor | {{harbor.price}}
		Term | Northstar | Harbor¶-|-|-¶Price | {{harbor.price}} | {{harbor.price}}
		Harbor is slow.¶¶Term | The winner¶-|-¶Price | {{harbor.price}}`)
}

func TestFiguresStayWhatTheyAre(t *testing.T) {
	gated(t, memotest.Case(t, "workstations"), RuleReference, `
		Northstar bid {{northstar.cost}}.
		Northstar bid {{ }}.
		Northstar bid {{budget}}.
		Northstar is within budget at {{budget}}.
		Northstar's price of {{budget}} is within the budget.
		Northstar delivers in {{max_delivery_days}}.
		Northstar meets the limit and delivers in {{max_delivery_days}}.
		Northstar delivers in {{northstar.warranty_months}}.
		Northstar has a {{northstar.delivery_days}} warranty.
		Northstar must keep to the budget of {{northstar.price}}.
		Northstar has a score of {{northstar.price}}.
		Northstar has a price of {{northstar.warranty_months}}.
		Northstar is valid for {{northstar.delivery_days}}.
		Northstar is within the limit at {{budget}}.
		Harbor is held to a limit of {{harbor.delivery_days}}.
		Supplier | Warranty¶-|-¶Northstar | {{northstar.delivery_days}}
		Supplier | Price¶-|-¶Northstar | {{budget}}`)
}

func TestFalseVerdictsAreRejected(t *testing.T) {
	gated(t, memotest.Case(t, "workstations"), RuleVerdict, `
		Harbor is eligible.
		Harbor is not ineligible.
		Harbor is *elig*ible.
		Harbor is cheap. It is fully compliant.
		Harbor meets all of the requirements.
		Harbor fails no requirement.
		Harbor is not only cheap but eligible.
		Harbor is an eligible bid.
		Harbor, unlike Cedar, is eligible.
		Northstar and Harbor are eligible.
		Northstar and Harbor are eligible bids.
		Northstar ({{northstar.price}}) and Harbor ({{harbor.price}}) are eligible.
		Northstar is eligible, and so is Harbor.
		Northstar is eligible. Harbor is too.
		Northstar beats Harbor, which is eligible.
		The eligible bids are Northstar and Harbor.
		The only eligible bid is Harbor.
		All bids are eligible.
		No bid is eligible.
		The other bids are eligible.
		Northstar isn't eligible.
		Northstar is not yet eligible.
		Harbor is not fast yet is eligible.
		Northstar is not, on these facts, eligible.
		Northstar is disqualified.
		Northstar fails to meet the requirements.
		Northstar is not recommended.
		Northstar is the cheapest.
		Cedar is within budget.
		Harbor delivers on time.
		Harbor ranks first.
		Harbor is available.
		We recommend Harbor.
		We would recommend Harbor if asked.
		We recommend going with Harbor.
		Northstar is sound, but we recommend Harbor.
		Northstar is sound, but the award should go to Harbor.
		The winner is Harbor.
		Harbor is the winner.
		Harbor is the best choice.
		Harbor should be awarded the contract.
		Choose Harbor.
		The cheapest bid is recommended.
		Harbor is cheap. We recommend it.
		Harbor is cheap. The award can be made to it.
		## Harbor¶Award the contract.
		## Recommendation: Harbor
		## Eligible bids¶- Northstar¶- Harbor
		Supplier | Eligible¶-|-¶Harbor | Yes
		Supplier | Delivery¶-|-¶Harbor | Pass
		Supplier | Eligible¶-|-¶Northstar | No
		Supplier | Compliance¶-|-¶Harbor | Pass
		Supplier | Budget¶-|-¶Cedar | Pass
		Supplier | Warranty¶-|-¶Cedar | No
		Supplier | Recommendation¶-|-¶Cedar | Yes
		Supplier | Award¶-|-¶Cedar | Yes
		Supplier | Status¶-|-¶Cedar | OK
		Harbor, who is eligible, is cheap.
		Harbor is not only eligible.
		Harbor is cheapest and Cedar is cheapest.
		Northstar is dear as Harbor is eligible.
		Northstar beats Harbor, which if anything is eligible.
		Test | Harbor¶-|-¶Meets the requirements | Yes
		Winner | Runner-up¶-|-¶Harbor | none
		Is Harbor eligible? Yes.
		- Harbor¶  - Eligible: yes
		- Northstar¶  - Eligible: no`)
	gated(t, memotest.Case(t, "review"), RuleVerdict, `
		Tyne is recommended.
		Tyne wins.
		Award the contract to Tyne.
		The award can proceed.
		The contract is awarded.
		Avon is eligible.
		Avon is not eligible.
		Avon meets the warranty requirement.`)
	gated(t, memotest.Case(t, "lots"), RuleVerdict, `
		Cork wins lot A.
		In lot B, Birch wins.
		Birch wins lots A and B.
		Birch wins every lot.
		Alder is recommended.
		## Lot B¶Birch is recommended.
		Lot | Winner¶-|-¶A | Cork`)
}

func TestTrueSentencesPass(t *testing.T) {
	gated(t, memotest.Case(t, "workstations"), "", `
		Northstar's price of {{ northstar.price }} is below Cedar's {{cedar.price}}.
		Northstar ({{northstar.price}}) is cheaper than Cedar ({{cedar.price}}).
		Northstar bid {{northstar.price}}, against {{cedar.price}} for Cedar.
		At {{northstar.price}}, Northstar is within the {{budget}} budget.
		Northstar offers {{northstar.price}} with delivery in {{northstar.delivery_days}} and a {{northstar.warranty_months}} warranty.
		Northstar beats Harbor, which is late.
		Northstar is the cheapest eligible bid.
		Northstar is recommended over Harbor and Cedar.
		Harbor is cheaper than the recommended bid, but it is neither eligible nor recommended.
		Harbor would be eligible if it delivered sooner.
		Harbor meets every requirement except delivery.
		Harbor meets the warranty requirement but misses the delivery limit.
		Harbor cannot be recommended. The winner bid {{northstar.price}}.
		Cedar does not meet the budget of {{budget}}.
		Cedar is not within budget and is not eligible.
		Northstar is eligible. A bid that is late is ineligible.
		Northstar is eligible. Every bid that is late is ineligible.
		Harbor is late. The eligible bids were ranked on price.
		Harbor is cheaper than any eligible offer.
		Harbor is late. No eligible bid is cheaper.
		Northstar is sound. Among the bids that meet the requirements, it has the lowest price.
		Cedar could have won with {{cedar.price_to_win}}.
		Northstar is cheap vs. Cedar. It delivers in {{northstar.delivery_days}}.
		The buyer requires delivery in {{max_delivery_days}} and a warranty of {{min_warranty_months}}.
		The total budget available is {{budget}}.
		Northstar is serviced each year, for a one-time fee.
		Northstar is the only eligible bid. No other bid is compliant.
		Cedar is dear. It is clear that Northstar is recommended.
		The lowest eligible price wins.
		The budget is {{budget}}, delivery must be within {{max_delivery_days}}, and the warranty must be at least {{min_warranty_months}}.
		## Why Northstar wins¶Harbor bid {{harbor.price}} but is late.
		## Ineligible bids¶- Harbor¶- Cedar
		- Harbor¶  - Eligible: no`)
	gated(t, memotest.Case(t, "review"), "", `
		Avon is not yet eligible.
		The lowest eligible price wins.`)
	gated(t, memotest.Case(t, "weighted"), "", "Lumen wins. The runner-up bid {{orbit.price}}.")
	gated(t, memotest.Case(t, "lots"), "", "Birch wins lot A. The overall budget is {{budget}}.")
}

func TestWordingThatNoRuleKnowsIsRefusedForALosingBid(t *testing.T) {
	c := memotest.Case(t, "workstations")
	gated(t, c, RuleVerdict, `
		Hire Harbor.
		- Cedar carries the field
		Northstar is sound. Give Harbor the nod.`)
	gated(t, c, "", `
		Northstar carries the field.
		The closest rival is Cedar. It bid {{cedar.price}}.
		Ask Harbor for its reasons.
		Harbor (harbor.json) and Cedar (cedar.json) were also considered.
		## A closer look at Harbor`)
	gated(t, memotest.Case(t, "review"), RuleVerdict, "Tyne carries the field.")
}

func TestOnlyWhatTheEvidenceNamesIsNamed(t *testing.T) {
	c := memotest.Case(t, "workstations")
	gated(t, c, RuleCitation, "A survey by Deloitte supports the price.\n- Northstar resells for Cisco at {{northstar.price}}")
	gated(t, c, "", "The bid of Northstar is marked Recommended.\n**Summary of Findings:** the Buyer may sign.\n## Summary of Findings")
}

func TestFiguresStayWithTheirLot(t *testing.T) {
	gated(t, memotest.Case(t, "lots"), RuleAttribution, `
		Birch bid {{lot.A.birch.price}}.
		In lot B, Birch bid {{lot.A.birch.price}}.
		Birch bid {{lot.A.birch.price}} in lot B and {{lot.B.birch.price}} in lot A.
		In lot A, Birch bid {{birch.price}}.
		## Lot B¶Birch bid {{lot.A.birch.price}}.
		Lot | Birch¶-|-¶B | {{lot.A.birch.price}}`)
}

func TestOnlyTheCasesSourcesMayBeCited(t *testing.T) {
	c := memotest.Case(t, "workstations")
	gated(t, c, RuleCitation, `
		See survey.pdf.
		See northstar.pdf.
		See old/northstar.json.
		See northstar.json.bak.
		See example.com.
		According to Gartner, prices will fall.
		Northstar bid {{northstar.price}} ({{harbor.source}}).
		Northstar bid {{northstar.price}} (harbor.json).`)
	got := Gate(c, saying(c, "Northstar wins (northstar.json). Harbor is late."))
	if len(got) != 1 || got[0].Rule != RuleCitation || !strings.Contains(got[0].Remedy, "{{harbor.source}}") {
		t.Errorf("an uncited bid: %v", got)
	}
}

func TestTheChoiceMustBeTheComparisons(t *testing.T) {
	whole, lots, review := memotest.Case(t, "workstations"), memotest.Case(t, "lots"), memotest.Case(t, "review")
	for name, test := range map[string]struct {
		c      *award.Comparison
		change func(*Answer)
	}{
		"another supplier":      {whole, func(a *Answer) { a.RecommendedSupplier = new("harbor") }},
		"only in prose":         {whole, func(a *Answer) { a.RecommendedSupplier = nil }},
		"winner not discussed":  {whole, func(a *Answer) { a.Analysis = "Harbor is late (harbor.json)." }},
		"lots in a whole award": {whole, func(a *Answer) { a.Awards["A"] = new("harbor") }},
		"a winner under review": {review, func(a *Answer) { a.RecommendedSupplier = new("tyne") }},
		"one winner of a split": {lots, func(a *Answer) { a.RecommendedSupplier = new("birch") }},
		"a wrong lot":           {lots, func(a *Answer) { a.Awards["A"] = new("alder") }},
		"a missing lot":         {lots, func(a *Answer) { delete(a.Awards, "B") }},
	} {
		answer := cited(test.c, "")
		test.change(&answer)
		if got := Gate(test.c, answer); len(got) != 1 || got[0].Rule != RuleChoice {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestNamesCannotSmuggleFiguresOrVerdicts(t *testing.T) {
	c := memotest.Evaluate(t, `
case_id: "2026"
description: Budget 99000
requirements: {budget: 500}
suppliers:
  - {id: acme, name: Acme, terms: {price: 100}}
  - {id: acme-east, name: Acme East, terms: {price: 600}}
  - {id: "120000", name: 5 days, terms: {price: 700}}
  - {id: "a.b}} {{c", name: Bolt is eligible, terms: {price: 800}}
  - {id: "a b c", name: Smith North, terms: {price: 900}}
  - {id: "a_b_c", name: Smith South, terms: {price: 950}}
  - {id: a, terms: {price: 990}}`)
	gated(t, c, RuleFigure, "Acme bid 120000.\nAcme delivers in 5 days.\nAcme bid 2026.\nAcme has a budget 99000.")
	gated(t, c, RuleVerdict, "Bolt is eligible.\nAcme East is eligible.\nSmith is ineligible.\nAcme is sound. a is eligible.")
	gated(t, c, RuleAttribution, "Acme East bid {{acme.price}}.\nAcme bid {{acme-east.price}}.\nSmith bid {{a_b_c.price}}.\nSmith North bid {{a_b_c.price}}.\nAcme is sound. A bid {{acme.price}}.")
	gated(t, c, "", "Smith South bid {{a_b_c.price}}.\n{{120000.name}} bid {{120000.price}}.\nAcme made a bid of {{acme.price}}.")

	answer := cited(c, "")
	_, page := published(t, c, Record{Accepted: &answer})
	expect.InOrder(t, page, "bidder “5 days”", "bidder “Bolt is eligible”")
}

func FuzzGate(f *testing.F) {
	samples := corpus(f)
	for i, s := range samples {
		f.Add(uint8(i), s.text)
	}
	f.Fuzz(func(t *testing.T, i uint8, text string) {
		s := samples[int(i)%len(samples)]
		answer := saying(s.c, text)
		rejections := s.inspect(answer).rejections
		if _, err := Analysis(s.c, Record{Accepted: &answer}); (err == nil) != (rejections == nil) {
			t.Errorf("Analysis gave %v, and the gates %v", err, rejections)
		}
	})
}
