package award_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
)

func TestTheDocsTellTheBuyerWhatToDoAboutEveryCode(t *testing.T) {
	page, err := os.ReadFile("../../docs/codes.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := slices.DeleteFunc(strings.Split(string(page), "\n"), func(line string) bool { return !strings.HasPrefix(line, "| `") })
	if len(rows) != len(award.Codes) {
		t.Fatalf("%d rows for %d codes", len(rows), len(award.Codes))
	}
	for i, info := range award.Codes {
		if !strings.HasPrefix(rows[i], "| `"+string(info.Code)+"` |") || !strings.HasSuffix(rows[i], "| "+info.Action+" |") {
			t.Errorf("row %q should be for %s and end with %q", rows[i], info.Code, info.Action)
		}
	}
}

func TestEveryCodeThatEvaluationGivesHasAScenario(t *testing.T) {
	expected := ""
	for _, s := range slices.Concat(priceScenarios, doubtScenarios, methodScenarios, passageScenarios, answerScenarios, limitScenarios, tabulationScenarios, panelScenarios) {
		expected += " " + strings.ReplaceAll(s.want, "!", " ") + " " + s.flags
	}
	for _, info := range award.Codes {
		if info.Code != award.ExplanationRejected && !strings.Contains(expected, " "+string(info.Code)) {
			t.Errorf("no scenario expects %s", info.Code)
		}
	}
}

func TestScreensAreTheSampleStatisticsOfFourOrMorePrices(t *testing.T) {
	screens := func(prices ...int) *award.Screens {
		text := "suppliers:"
		for i, p := range prices {
			text += fmt.Sprintf("\n  - {id: s%d, terms: {price: %d}}", i, p)
		}
		return awardtest.Evaluate(t, text, nil).Screens
	}
	// One value apart from three equal ones has skewness 2 and excess kurtosis 4. Here the mean is 20 and the deviation 20.
	if s := screens(10, 10, 10, 50); s.CV != 1 || s.SPD != 4 || *s.Skew != 2 || *s.Kurt != 4 {
		t.Errorf("cv %v, spd %v, skew %v, kurt %v", s.CV, s.SPD, *s.Skew, *s.Kurt)
	}
	if s := screens(5, 5, 5, 5); s.CV != 0 || s.Skew != nil || s.Kurt != nil {
		t.Errorf("equal prices give %+v", s)
	}
	if screens(1, 2, 3) != nil || screens(0, 1, 2, 3) != nil {
		t.Error("three prices, or a price of zero, have screens")
	}
}

func TestTheWorkingLeadsFromTheStatedPriceToTheEvaluatedOne(t *testing.T) {
	c := awardtest.Evaluate(t, `currency: USD
exchange_rates: {EUR: 2}
method: {life_cycle: {years: 2, discount_rate: 0}}
suppliers:
  - {id: a, penalty_percent: 10, terms: {price: 1000, currency: EUR, discount_percent: 10, freight: 60, tax_included: true, tax_rate: 20, annual_cost: 12}}
tax_basis: net`, nil)
	var got []string
	for _, s := range c.Suppliers[0].Working {
		got = append(got, fmt.Sprintf("%s: %s (%s)", s.Label, s.Currency.Format(s.Total), s.From))
	}
	want := []string{
		"Stated price: EUR 1,000.00 (case.yaml, line 5)",
		"Less 10% discount: EUR 900.00 (case.yaml, line 5)",
		"Plus freight of EUR 60.00: EUR 960.00 (case.yaml, line 5)",
		"Less included tax at 20%: EUR 800.00 (case.yaml, line 5)",
		"Converted at USD 2 per EUR: USD 1,600.00 (case.yaml)",
		"Plus 10% penalty, for ranking only: USD 1,760.00 (case.yaml, line 5)",
		"Plus EUR 12.00 a year for 2 years, discounted at 0%: USD 1,800.00 (case.yaml, line 5)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the working is\n%s", strings.Join(got, "\n"))
	}
}
