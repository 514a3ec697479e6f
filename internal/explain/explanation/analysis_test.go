package explanation

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/test/expect"
)

// published returns the whole memo, and the analysis as the report has it.
func published(t *testing.T, c *award.Comparison, e Record) (markdown, page string) {
	t.Helper()
	a, err := Analysis(c, e)
	if err != nil {
		t.Fatal(err)
	}
	return memo.Markdown(c, a), prose.HTML(a.Blocks)
}

func TestTheMemoSaysWhoWroteIt(t *testing.T) {
	c := memotest.Case(t, "workstations")
	answer := saying(c, "# Why\n\n**Northstar** bid {{northstar.price}} ({{northstar.source}}).")
	accepted := Record{Model: "openai:m", Accepted: &answer}
	text, page := published(t, c, accepted)
	expect.InOrder(t, text, "**Award to", "## Bids", "## Analysis\n\n### Why\n\n**Northstar** bid USD 120,000.00 (northstar.json).", "The model openai:m wrote")
	expect.InOrder(t, page, "<h3>Why</h3>", `<a href="#`+memo.Anchor("northstar", "")+`" title="Northstar Office Systems: northstar.json">USD 120,000.00</a>`)

	text, _ = published(t, c, Record{Model: "openai:m", Rejected: []Rejected{{Answer: Answer{Analysis: "UNPUBLISHED"}}}})
	if expect.InOrder(t, text, "explanation rejected", "No model wrote this memo", "was rejected"); strings.Contains(text, "UNPUBLISHED") {
		t.Error("a rejected answer was published")
	}

	answer.Analysis += " It saves 5."
	if _, err := Analysis(c, accepted); err == nil {
		t.Error("an answer that fails the gates was rendered")
	}
}

func TestASuppliersTextStaysText(t *testing.T) {
	const name = "<b>X</b> | [a](//e.example) **b** `c` &amp; www.e.example {{budget}}\n# \u202eY"
	quoted, _ := json.Marshal(name)
	c := memotest.Evaluate(t, fmt.Sprintf("case_id: c\nrequirements: {budget: 7}\nsuppliers: [{id: x, terms: {price: 5}}, {id: y, terms: {price: 9}, excluded: %s}]", quoted))
	c.Suppliers[0].Name, c.Suppliers[1].Name, c.Description = name, name, name
	answer := cited(c, "{{x.name}} is recommended.")
	markdown, page := published(t, c, Record{Model: "m", Accepted: &answer})

	var rendered bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown), &rendered); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{rendered.String(), page} {
		expect.InOrder(t, html.UnescapeString(text), prose.Clean(name)+" is recommended")
		for _, markup := range []string{"<a ", "<b>", "<code>", "omitted", "<strong>b", "\u202e"} {
			if strings.Contains(text, markup) {
				t.Errorf("%q in:\n%s", markup, text)
			}
		}
	}
	expect.InOrder(t, html.UnescapeString(rendered.String()), "<td>"+prose.Clean(name)+"</td>")
}
