package read_test

import (
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/pdf"
	"github.com/bidproof/bidproof/internal/read/protocol"
)

func TestATabulationGivesTheDateOfItsBidsWhereThatIsCertain(t *testing.T) {
	const bids = "Bidder,Total bid\nElm Paving Ltd,2778.00\nAsh Civil Ltd,2740.00\n"
	column := func(first, second string) string {
		return "Contract,Bid Date,Bidder,Price\nR-101," + first + ",Elm Ltd,90\nR-101," + first + ",Ash Ltd,95\nR-102," + second + ",Elm Ltd,70\n"
	}
	for _, c := range []struct{ name, content, want string }{
		{"bids.csv", column("2026-03-10", "2026-04-14"), "2026-03-10 2026-04-14"},
		{"bids.csv", column("05/07/2026", "05/21/2026"), "2026-05-07 2026-05-21"},
		{"bids.csv", column("05/07/2026", "05/07/2026"), " "},
		{"2026-05-07.csv", column("05/07/2026", "05/07/2026"), "2026-05-07 2026-05-07"},
		{"bids.csv", "Letting Date: March 6 2026\nCompletion date: 15 August 2026\n\n" + bids, "2026-03-06"},
		{"bids.csv", "Letting Date,SP Number,District\n01/28/2022,5625-20,North\n\n" + bids, "2022-01-28"},
		{"bids.csv", "Completion date: 15 August 2026\n\n" + bids, ""},
	} {
		var dates []string
		for _, contract := range read.With(pdf.Pages, protocol.Request{Name: c.name, Tabulation: true}, []byte(c.content)).Tabulations {
			dates = append(dates, string(contract.Date))
		}
		if got := strings.Join(dates, " "); got != c.want || len(dates) == 0 {
			t.Errorf("%s gives %q, want %q:\n%s", c.name, got, c.want, c.content)
		}
	}
}
