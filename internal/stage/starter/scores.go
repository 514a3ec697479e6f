package starter

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/bidform"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// A Sheet is one evaluator's score sheet.
type Sheet struct {
	Name, Evaluator string
	// New is false where the file was there already, and Listed where the case does not name it yet.
	New, Listed bool
}

// Sheets names a score sheet for each member of the panel: one that the case lists, where that can be told, or else after the member.
func Sheets(c tender.Case) []Sheet {
	var listed []string
	for _, s := range c.ScoreSheets {
		if strings.EqualFold(path.Ext(s.Name), ".xlsx") {
			listed = append(listed, s.Name)
		}
	}
	sheets, named := make([]Sheet, len(c.Panel)), false
	for i, member := range c.Panel {
		words := notation.Words(member)
		sheets[i] = Sheet{Name: fmt.Sprintf("%.60s.xlsx", strings.ReplaceAll(words, " ", "-")), Evaluator: member}
		for _, fits := range []func(string) bool{
			func(stem string) bool {
				return strings.Contains(" "+stem+" ", " "+words+" ") && c.Evaluator(stem) == ""
			},
			func(stem string) bool { return c.Evaluator(stem) == member },
		} {
			if j := slices.IndexFunc(listed, func(name string) bool { return fits(notation.Words(run.Stem(name))) }); j >= 0 {
				sheets[i].Name, sheets[i].Listed, named = listed[j], true, true
			}
		}
	}
	for i := 0; !named && len(listed) == len(sheets) && i < len(sheets); i++ {
		sheets[i].Name, sheets[i].Listed = listed[i], true
	}
	return sheets
}

// writeSheets waits until the case has bids, since a sheet is never written twice.
func writeSheets(dir string, c tender.Case) ([]Sheet, error) {
	if len(c.Suppliers) == 0 {
		return nil, nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	sheets := Sheets(c)
	for i, sheet := range sheets {
		data, err := bidform.ScoreSheet(c, sheet.Evaluator)
		if err != nil {
			return nil, err
		}
		name := filepath.FromSlash(sheet.Name)
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return nil, run.Errorf(run.InvalidInput, "%v; name a score sheet inside the case's folder", err)
		}
		if sheets[i].New, err = create(filepath.Join(dir, name), data); err != nil {
			return nil, err
		}
	}
	return sheets, nil
}
