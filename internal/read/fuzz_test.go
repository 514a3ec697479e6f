package read_test

import (
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/protocol"
)

// readOrRefused fails on a panic, which Read would report as a damaged file.
func readOrRefused(t *testing.T, request protocol.Request, text string) {
	t.Helper()
	r := read.Read(request, []byte(text))
	if (r.Failure == "") == (r.Offer == nil && r.Tabulations == nil) || strings.HasPrefix(r.Failure, request.Name+": it could not be read (") {
		t.Fatalf("%+v", r)
	}
}

func FuzzUBL(f *testing.F) {
	f.Add(ublLine("1", "") + ublLine("2", adjustment("false", "5")))
	f.Add(adjustment("true", "7") + nest("QuotedMonetaryTotal", euros("PayableAmount", "9")) + ublLine("1", ""))
	f.Fuzz(func(t *testing.T, parts string) {
		readOrRefused(t, protocol.Request{Name: "a.xml"}, ublQuotation(parts))
	})
}

func FuzzOCDS(f *testing.F) {
	bids := ocdsBids(ocdsBid("1", "Ash", 5, ""), ocdsBid("2", "Elm", 7, `, "status": "disqualified", "relatedLots": ["x"]`))
	f.Add(bids, `"tender": {"status": "active", "awardCriteria": "priceOnly", "lots": [{"id": "x"}]}`)
	f.Add(bids, `"awards": [{"id": "1", "status": "active", "relatedBid": "1", "suppliers": [{"name": "Ash"}]}]`)
	f.Fuzz(func(t *testing.T, first, second string) {
		readOrRefused(t, protocol.Request{Name: "a.json", Tabulation: true}, release("a", "2026-01-01", first)+"\n"+release("a", "2026-01-02", second))
	})
}
