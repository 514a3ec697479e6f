package read_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func release(ocid, date, rest string) string {
	return fmt.Sprintf(`{"ocid": %q, "date": %q, %s}`, ocid, date, rest)
}

func ocdsBid(id, name string, amount int, rest string) string {
	return fmt.Sprintf(`{"id": %q, "tenderers": [{"name": %q}], "value": {"amount": %d, "currency": "EUR"}%s}`, id, name, amount, rest)
}

func ocdsBids(bids ...string) string {
	return `"bids": {"details": [` + strings.Join(bids, ", ") + `]}`
}

func marks(excluded, maybe *offer.Note) string {
	switch {
	case excluded != nil:
		return "!"
	case maybe != nil:
		return "?"
	}
	return ""
}

func sketchProcesses(text string) string {
	r := read.Read(protocol.Request{Name: "a.json", Tabulation: true}, []byte(text))
	out := r.Failure
	for _, t := range r.Tabulations {
		out += t.CaseID + ":" + t.Failure
		for _, o := range t.Offers {
			out += " " + o.Name
			if len(o.Lines) == 0 {
				out += fmt.Sprint("=", o.Terms["price"].Number, marks(o.Excluded, o.MaybeExcluded))
			}
			for _, l := range o.Lines {
				out += fmt.Sprint("[", l.Lot, "=", l.Amount, marks(l.Excluded, l.MaybeExcluded), "]")
			}
		}
		if t.PerLot {
			out += " by lot"
		}
		out += ";"
	}
	return out
}

func TestOCDSReadsTheSameInEveryWrapping(t *testing.T) {
	one := release("p", "2026-01-01", ocdsBids(ocdsBid("1", "Ash", 5, "")))
	noBids := release("q", "2026-01-01", `"tender": {"title": "x"}`)
	for _, text := range []string{
		one, "[" + one + "]", noBids + "\n" + one + "\n", `{"version": "1.1", "releases": [` + one + "," + noBids + `]}`,
		`{"records": [{"ocid": "p", "releases": [{"url": "x"}], "compiledRelease": ` + one + `}]}`, `{"ocid": "p", "releases": [` + one + `]}`,
		`{"versionedRelease": {}, "compiledRelease": ` + one + `}`,
	} {
		if got := sketchProcesses(text); got != "p: Ash=5;" {
			t.Errorf("%s\ngave %s", text, got)
		}
	}
}

func TestOCDSReleasesMergeByIDInDateOrder(t *testing.T) {
	later := release("p", "2026-01-01T09:00:00-05:00", ocdsBids(`{"id": "1", "value": {"amount": 9}, "status": null}`, ocdsBid("3", "Oak", 8, "")))
	earlier := release("p", "2026-01-01T12:00:00Z", ocdsBids(ocdsBid("1", "Ash", 5, `, "status": "withdrawn"`), ocdsBid("2", "Elm", 7, "")))
	if got := sketchProcesses(later + "\n" + earlier); got != "p: Ash=9 Elm=7 Oak=8;" {
		t.Error(got)
	}
}

func TestOCDSExclusionsLotsAndFaults(t *testing.T) {
	ash, elm := ocdsBid("1", "Ash", 5, ""), ocdsBid("2", "Elm", 7, "")
	const lost, lotA, lotB = `{"status": "unsuccessful", "suppliers": [{"name": "ASH"}]`, `, "relatedLots": ["A"]`, `, "relatedLots": ["B"]`
	byLot := ocdsBids(ocdsBid("1", "Ash", 5, lotA), ocdsBid("2", "Ash", 7, lotB))
	for _, c := range [][2]string{
		{ocdsBids(ocdsBid("1", "Ash", 5, `, "status": "disqualified"`), ocdsBid("2", "Elm", 7, `, "status": "odd"`)), "p: Ash=5! Elm=7;"},
		{ocdsBids(ash, elm) + `, "awards": [` + lost + `}, {"status": "cancelled", "relatedBids": ["2"]}]`, "p: Ash=5! Elm=7;"},
		{ocdsBids(ash, elm) + `, "awards": [{"status": "unsuccessful", "relatedBid": "2"}]`, "p: Ash=5 Elm=7!;"},
		{ocdsBids(ash) + `, "awards": [` + lost + `}, {"status": "active", "relatedBids": ["1"]}]`, "p: Ash=5?;"},
		{ocdsBids(ash, `{"status": "invited"}`, `{"tenderers": [{"id": "e"}]}`) + `, "parties": [{"id": "e", "name": "Elm"}]`, "p: Ash=5 Elm=<nil>;"},
		{ocdsBids(`{"tenderers": [{"name": "Ash", "identifier": {"id": 1}}]}`, `{"tenderers": [{"name": "Ash", "identifier": {"id": 2}}]}`), "p: Ash (1)=<nil> Ash (2)=<nil>;"},
		{byLot + `, "awards": [` + lost + lotB + `}]`, "p: Ash[A=5][B=7!] by lot;"},
		{byLot + `, "awards": [` + lost + `, "relatedLots": [{"lotId": "B"}]}]`, "p: Ash[A=5][B=7!] by lot;"},
		{ocdsBids(ocdsBid("1", "Ash", 5, lotA+`, "status": "odd"`), ocdsBid("2", "Ash", 7, lotB+`, "status": "odd"`)), "p: Ash[A=5][B=7] by lot;"},
		{ocdsBids(ocdsBid("1", "Ash", 5, lotA+`, "status": "odd"`), ocdsBid("2", "Ash", 7, lotB)), "p: Ash[A=5] Ash[B=7] by lot;"},
		{byLot + `, "awards": [` + lost + `}]`, "p: Ash[A=5?][B=7?] by lot;"},
		{ocdsBids(`{"id": "1", "lotValues": [{"relatedLot": "A", "value": {"amount": 5}}, {"relatedLot": "B", "value": {"amount": 7}}]}`), "p: Bid 1[A=5][B=7] by lot;"},
		{ocdsBids(ocdsBid("1", "Ash", 4, lotA+`, "status": "withdrawn"`), ocdsBid("2", "Ash", 5, lotA), ocdsBid("3", "Ash", 6, lotB), elm), "p: Ash[A=5][B=6] Elm=7 Ash[A=4!] by lot;"},
		{ocdsBids(ocdsBid("1", "Ash", 5, lotA), elm), "p: Ash=5 Elm=7;"},
		{ocdsBids(ocdsBid("1", "Ash", 5, lotA), elm) + `, "tender": {"lots": [{"id": "A"}, {"id": "B"}]}`, "p:a.json, line 1: this bid names no lot"},
		{ocdsBids(ocdsBid("1", "Ash", 5, lotA), ocdsBid("2", "Elm", 7, `, "relatedLots": ["A", "B"]`)), `p:a.json, line 1: lot "A" is priced both`},
		{ocdsBids(ocdsBid("1", "Ash", 5, `, "status": "cancelled"`), ocdsBid("2", "Elm", 0, "")), "p: Ash=5! Elm=0?;"},
		{ocdsBids(ash, elm) + `, "awards": [{"status": "unsuccessful", "suppliers": [{"name": "Ash Ltd"}], "value": {"amount": 5}}]`, "p: Ash=5? Elm=7;"},
		{ocdsBids(ash, elm) + `, "awards": [` + lost + `, "relatedBid": "9"}]`, "p: Ash=5? Elm=7;"},
		{ocdsBids(ocdsBid("1", "Ash", 5, lotA), ocdsBid("1", "Ash", 7, lotB)) + `, "awards": [{"status": "unsuccessful", "relatedBid": "1", "value": {"amount": 7}}]`, "p: Ash[A=5?][B=7!] by lot;"},
		{byLot + `, "awards": [` + lost + `, "items": [{"relatedLot": "B"}]}]`, "p: Ash[A=5][B=7!] by lot;"},
		{ocdsBids(ocdsBid("1", "Ash", 5, `, "items": [{"relatedLot": "A"}]`), ocdsBid("2", "Elm", 7, `, "items": [{"relatedLot": "B"}]`)), "p: Ash[A=5] Elm[B=7] by lot;"},
		{ocdsBids(ocdsBid("1", "Ash", 5, `, "items": [{}]`), ocdsBid("2", "Elm", 7, `, "items": [{}, {}]`)), "p: Ash=5? Elm=7;"},
		{ocdsBids(ash, elm) + `, "awards": [{"status": "active", "relatedBid": "1"}, {"status": "active", "relatedBid": "2"}]`, "p:a.json, line 1: the contract has several lots or winners"},
		{ocdsBids(ash, elm) + `, "tender": {"lots": [{"id": "A"}, {"id": "B"}]}`, "p:a.json, line 1: the contract has several lots or winners"},
		{ocdsBids(ash, elm) + `, "tender": {"lots": [{"id": "A"}, {"id": "B"}]}, "awards": [{"status": "active", "relatedBid": "1"}]`, "p: Ash=5 Elm=7?;"},
		{ocdsBids(ocdsBid("1", "Ash", 5, `, "items": [{}]`), ocdsBid("2", "Elm", 7, `, "items": [{}, {}]`)) + `, "awards": [{"status": "active", "relatedBid": "1"}]`, "p: Ash=5 Elm=7;"},
		{ocdsBids(ash, elm) + `, "awards": [{"status": "unsuccessful", "relatedBid": "9", "value": {"amount": 5}}, {"status": "active", "relatedBid": "1"}]`, "p: Ash=5 Elm=7;"},
		{ocdsBids(elm, `{"value": {"amount": "five"}}`), `p:a.json, line 1: "five" is not a plain number`},
		{`"tender": {}`, "a.json: no process in this OCDS file has bids.details"},
	} {
		if got := sketchProcesses(release("p", "2026-01-01", c[0])); !strings.HasPrefix(got, c[1]) {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestOCDSLeavesOverWhyTheLowestBidMayNotWin(t *testing.T) {
	const closes, late, won = `"tender": {"tenderPeriod": {"endDate": "2026-01-05"}}`, `, "date": "2026-01-06T00:00:00Z"`, `"awards": [{"status": "active", "relatedBid": "1"}]`
	for _, c := range []struct{ ash, rest, want string }{
		{"", `"tender": {"status": "complete", "awardCriteria": "lowestCost"}, ` + won, ""},
		{"", `"tender": {"awardCriteria": "ratedCriteria"}`, `all: The award criterion is "ratedCriteria" (topic)`},
		{"", `"tender": {"awardCriteria": {"criteria": [{"type": "price"}, {"type": "quality"}]}}`, `all: The award criterion is "quality" (topic)`},
		{"", `"tender": {"awardCriteriaDetails": "60% quality"}`, "all: 60% quality"},
		{"", `"tender": {"status": "cancelled", "lots": [{"id": "A", "status": "cancelled"}]}`, `all: The tender's status is "cancelled" (topic)`},
		{`, "relatedLot": "A"`, `"tender": {"lots": [{"id": "A", "status": "unsuccessful"}]}`,
			`Ash: The lot's status is "unsuccessful" (topic)Elm: The lot's status is "unsuccessful" (topic)`},
		{`, "status": "qualified"`, won, `Ash: The bid's status is "qualified" (topic)`},
		{`, "variant": true, "description": "Used goods"`, won, `Ash: The bid's variant is "true" (topic)Ash: Used goods`},
		{"", `"awards": [{"status": "active", "relatedBid": "2"}]`, "Ash: The award went to Elm, which bid more, although this bid is not recorded as set aside"},
		{"", `"tender": {"qualifications": [{"bidID": "1", "status": "unsuccessful"}, {"bidID": "2", "status": "pending", "qualified": false}]}`,
			"Ash: The qualification of this bid is recorded as failed"},
		{late, closes, "Ash: The bid is dated 2026-01-06T00:00:00Z, and the tender period ended on 2026-01-05"},
		{late, closes + ", " + won, ""},
		{`, "date": "2026-01-05T16:00:00Z"`, closes, ""},
	} {
		text := release("p", "2026-01-01", ocdsBids(ocdsBid("1", "Ash", 5, c.ash), ocdsBid("2", "Elm", 7, ""))+", "+c.rest)
		table, got := read.Read(protocol.Request{Name: "a.json", Tabulation: true}, []byte(text)).Tabulations[0], ""
		for _, o := range append(table.Offers, offer.Offer{Name: "all", Unread: table.Unread}) {
			for _, p := range o.Unread {
				if got += o.Name + ": " + p.Text; p.Topic != "" && p.Kind == offer.Standing {
					got += " (topic)"
				}
			}
		}
		if got != c.want {
			t.Errorf("%s %s\n got %s\nwant %s", c.ash, c.rest, got, c.want)
		}
	}
}
