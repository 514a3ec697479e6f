package terminal

import (
	"io"
	"time"

	"github.com/bidproof/bidproof/internal/stage/audit"
)

// Verified says what a verification has shown, and what it has not.
func Verified(w io.Writer, v *audit.Verified, replayed, pinned bool) {
	printf(w, "Verified: run %s of %s, published %s by bidproof %s.\n",
		string(v.Attested.RunID), v.Attested.CaseID, v.Attested.Finished.Format(time.RFC3339), v.Attested.Program)
	printf(w, "  %d files are as key %.16s signed them, and there is no other.\n", len(v.Files)-len(v.LeftOut), v.KeyID)
	for _, name := range v.Litter {
		printf(w, "  %s is a file manager's, and was passed over. Nothing vouches for it.\n", name)
	}
	printf(w, "  The outcome (%s) follows from the recorded facts, and %d checks passed.\n", verdict(&v.Summary), len(v.Evidence.Checks))
	if replayed {
		printf(w, "  The originals, read again in the sandbox, give the same outcome.\n")
	} else {
		printf(w, "  The originals were not read again; --replay does that.\n")
	}
	printf(w, "  The attestation's SHA-256 is %s.\n", v.Digest)
	if len(v.Differences) > 0 {
		printf(w, "This release differs from the one that published the run in details that leave the outcome alone:\n")
	}
	for _, difference := range v.Differences {
		printf(w, "  %s\n", difference)
	}
	if len(v.Decisions) == 0 {
		printf(w, "No decision is recorded.\n")
	}
	Decisions(w, v.Decisions)
	switch {
	case pinned:
		printf(w, "The run ends on the digest that you gave, so no decision was removed.\n")
	case v.Caution != "":
		printf(w, "%s\n", v.Caution)
	}
}

// Decisions lists decisions, and then the last one's digest.
func Decisions(w io.Writer, all []audit.Decision) {
	for _, d := range all {
		printf(w, "Decision %d, %s: %s.\n  Reason: %s\n", d.Number, d.At.Format(time.RFC3339), d.Describe(), d.Reason)
		if d.KeyID != "" {
			printf(w, "  Signed by key %.16s.\n", d.KeyID)
		}
		if d.Warning != "" {
			printf(w, "  %s\n", d.Warning)
		}
	}
	if len(all) > 0 {
		printf(w, "Last decision's SHA-256: %s\n  Keep it apart from the run: with `verify --ends-on`, it shows later that no decision was removed.\n", all[len(all)-1].Digest)
	}
}

// Difference shows two runs' differences, the effect on the award first.
func Difference(w io.Writer, d audit.Difference) {
	for _, sentence := range d.Why {
		printf(w, "%s\n", sentence)
	}
	same := true
	for _, section := range []struct {
		title   string
		changes []audit.Change
	}{{"Files (by SHA-256)", d.Files}, {"The buyer's rules", d.Rules}, {"Offers and marks", d.Offers}, {"Results", d.Results}} {
		if len(section.changes) > 0 {
			same = false
			printf(w, "\n%s\n", section.title)
		}
		for _, c := range section.changes {
			printf(w, "  %s: %s -> %s\n", c.What, c.Before, c.After)
		}
	}
	if same {
		printf(w, "The two runs have the same files, rules, offers and results.\n")
	}
}
