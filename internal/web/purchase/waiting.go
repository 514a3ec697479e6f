package purchase

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/tender/casefile"
)

// refusedPrefix starts the name under which a case that could not be used is kept.
const refusedPrefix = "refused "

func (f File) isRefusedCase() bool { return f.Doubt != "" && strings.HasPrefix(f.Name, refusedPrefix) }

// Waits reports whether rules that the buyer gave are not in force. They may seal the prices, so no bid is read or given out meanwhile.
func (p *Purchase) Waits() bool {
	_, problems := p.Case.review()
	misspelt := slices.ContainsFunc(problems, func(f casefile.Problem) bool { return strings.HasPrefix(f.Text, "unknown key ") })
	return slices.ContainsFunc(p.Files, func(f File) bool { return f.Doubt != "" }) ||
		!p.TwoEnvelopes() && (misspelt || p.Case.Len("method") > 0 || p.Case.Get("method") != "")
}

// takeCases uses the one case of a pile. One that is refused is kept, as each of several is, and the purchase waits.
func (e *Edit) takeCases(cases []Incoming) (used bool, err error) {
	if len(cases) == 0 {
		return false, nil
	}
	e.Files = slices.DeleteFunc(e.Files, File.isRefusedCase)
	for _, f := range cases {
		data, err := f.content()
		if err != nil {
			return false, err
		}
		cause := refusal("%s came with another case file; keep one", f.Name)
		if len(cases) == 1 {
			if cause = e.SetCase(f); !isRefusal(cause) {
				return cause == nil, cause
			}
		}
		name, err := e.Attach(refusedPrefix+path.Base(f.Name), data)
		if err != nil {
			return false, err
		}
		e.File(name).Doubt = fmt.Sprintf("%v. No bid is read until you add the case again, or remove %q to go without its rules", cause, name)
	}
	return false, nil
}

// doubt has the purchase wait if a new file may be a case under another name.
func (f *File) doubt(data []byte) {
	if len(admit.Bids([]string{f.Name})) > 0 && admit.MayHoldCase(f.Name, data) {
		f.Doubt = f.Name + " may hold a case, so no bid is read yet. If it does, first add that case as case.yaml. Then say what this file is, or remove it"
	}
}

// sortWaiting gives the new files a use, unless the purchase waits. A file that has one is in doubt no longer.
func (e *Edit) sortWaiting() {
	for _, entry := range e.Entries() {
		if entry.File != nil && entry.Use != Unused {
			entry.File.Doubt, entry.File.Unsorted = "", false
		}
	}
	if e.Waits() {
		return
	}
	var names []string
	spare := e.spare()
	for i, f := range e.Files {
		if e.Files[i].Unsorted = false; f.Unsorted && slices.Contains(spare, f.Name) {
			names = append(names, f.Name)
		}
	}
	e.sort(names)
}
