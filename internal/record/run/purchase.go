package run

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Identity says which purchase a run is of. A run replaces the earlier runs of each purchase that it names.
// The name of a file or a folder has no part in it.
type Identity struct {
	// Purchase comes from the case's id, or from a contract's if that is distinctive, or else from the file's content.
	Purchase ID `json:"purchase,omitempty"`
	// Continues are the purchases that this one takes the place of.
	Continues []ID `json:"continues,omitempty"`
}

// Purchases returns the run's own purchase, and then those that it continues.
func (i Identity) Purchases() []ID { return append([]ID{i.Purchase}, i.Continues...) }

// A Link names the run that a person chose to replace.
type Link struct {
	Run      ID `json:"run_id"`
	Purchase ID `json:"purchase"`
	// Contract is set where that run was one of a tabulation's. Tabulations are then the digests of that file and
	// of its later versions, each of whose other contracts is replaced by the new file's contract of the same id.
	Contract    string   `json:"contract,omitempty"`
	Tabulations []string `json:"tabulations,omitempty"`
}

func purchaseByID(id string) ID { return DeriveID("id", id) }

func purchaseInFile(sha256, contract string) ID { return DeriveID("file", sha256, contract) }

var (
	// period finds a quarter or a half of a year, whose figure numbers no contract.
	period = regexp.MustCompile(`(?i)\b[QH][1-4]\b`)
	year   = regexp.MustCompile(`^(19|20)\d\d$`)
)

// Distinctive reports whether a contract's id holds a serial number, and so can be trusted beyond its own file.
// "7", "Lot 1A", "Q1 2026" and "Desks 2026" come again in unrelated files, and "R-2601" does not.
func Distinctive(id string) bool {
	digits := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, period.ReplaceAllString(id, ""))
	count := utf8.RuneCountInString(digits)
	code := strings.ContainsFunc(id, unicode.IsLetter) && !strings.ContainsFunc(id, unicode.IsSpace)
	return count >= 5 || code && count >= 3 && !year.MatchString(digits) || strings.HasPrefix(id, "ocds-")
}

// Identity returns that of the run of a contract, by the id that the tabulation gives it, if any.
func (a *Admission) Identity(contract string) Identity {
	var all []ID
	if !a.Bare() {
		all = append(all, purchaseByID(a.Case.ID))
	}
	if a.Case.Tabulation != nil {
		if Distinctive(contract) {
			all = append(all, purchaseByID(contract))
		} else {
			all = append(all, purchaseInFile(a.Sources()[0].SHA256, contract))
		}
	}
	switch l := a.Replaces; {
	case l == nil:
	case !a.Bare() || contract == "" || l.Contract == "" || l.Contract == contract:
		all = append(all, l.Purchase)
	default:
		for _, sha256 := range l.Tabulations {
			all = append(all, purchaseInFile(sha256, contract))
		}
	}
	i := Identity{Purchase: all[0]}
	for _, purchase := range all[1:] {
		if !slices.Contains(i.Purchases(), purchase) {
			i.Continues = append(i.Continues, purchase)
		}
	}
	return i
}

// Identify returns a published run's identity. For a summary that records none, the bids stand for the file's content.
func (s *Summary) Identify() Identity {
	if s.Purchase != "" {
		return s.Identity
	}
	caseFile := s.RunID == s.Batch && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(s.File)))
	if caseFile || s.RunID != s.Batch && Distinctive(s.CaseID) {
		return Identity{Purchase: purchaseByID(s.CaseID)}
	}
	parts := []string{"bids", s.CaseID}
	for _, bid := range s.Suppliers {
		if parts = append(parts, bid.ID); bid.Price != nil {
			parts = append(parts, bid.Price.String())
		}
	}
	return Identity{Purchase: DeriveID(parts...)}
}
