package local_test

import (
	"testing"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
)

func TestAFileIsATableByHowItIsSetOut(t *testing.T) {
	const header = "\nDescription,Qty,Unit price,Amount,Unit price,Amount\n"
	reader := localtest.Runner(t, local.Config{}).Reader()
	for text, table := range map[string]bool{
		",,Ash Ltd,,Elm Ltd," + header + "Kerb,10,5.00,50.00,6.00,60.00\nDrain,2,9.00,18.00,8.00,16.00\n":                                   true,
		",,Ash Ltd,,Elm Ltd," + header + "Kerb,10,,0.00,,0.00\nDrain,2,,0.00,,0.00\nTotal,,,0.00,,0.00\n":                                   true,
		",,Engineer's estimate,,Elm Ltd," + header + "Kerb,10,5.00,50.00,6.00,60.00\nDrain,2,9.00,18.00,8.00,16.00\nTotal,,,68.00,,76.00\n": true,
		",,Ash Ltd,,Elm Ltd," + header + "Kerb,10,5.00,50.00,#REF!,#REF!\nDrain,2,9.00,18.00,8.00,16.00\n":                                  true,
		"Bidder,Total bid\nAsh Ltd,100.00\nElm Ltd,110.00\n,120.00\n":                                                                       true,
		"Ash Ltd\nDescription,Qty,Unit price,Amount\nKerb,10,5.00,50.00\nDrain,2,9.00,18.00\nTotal,,,68.00\n":                               false,
		"Supplier,Description,Qty,Unit price,Amount\nAsh Ltd,Kerb,10,5.00,50.00\nAsh Ltd,Drain,2,9.00,18.00\n":                              false,
	} {
		found, err := reader.Read(t.Context(), "acme", "f.csv", []byte(text), false)
		if err != nil || found.IsTable() != table || (found.Offer == nil) != table {
			t.Errorf("%s: %v\n%+v", text, err, found)
		}
	}
}
