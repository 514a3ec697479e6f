package terminal

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/stage/pack"
)

// Packed says what a new pack holds.
func Packed(w io.Writer, r *pack.Record, leftOutShared bool) {
	printf(w, "Packed run %s, with %s and %s.\n", string(r.Runs[0].Summary.RunID),
		figure.Count(len(r.Runs[0].Decisions), "decision"), figure.Count(len(r.Runs)-1, "replaced run"))
	for _, s := range r.Shared() {
		if leftOutShared {
			printf(w, "%s. It was left out, and its digest kept. Its reading, in facts.json, may still name them and their bidders.\n", s.String())
		} else {
			printf(w, "%s. The pack has them all; --omit-shared leaves the file out, and keeps its digest.\n", s.String())
		}
	}
	if !r.FromStore() {
		printf(w, "This is a copy of the run, so no run that it replaced could be packed; pack its folder in the store for those.\n")
	}
}

// Pack says what the verification of a pack adds to that of its run.
func Pack(w io.Writer, p *pack.Verified) {
	printf(w, "The pack is as key %.16s signed it on %s: no file was changed, removed or added.\n", p.KeyID, p.Made.Format(time.RFC3339))
	for _, s := range p.LeftOut {
		printf(w, "  %s was left out. Its SHA-256 is %s.\n", s.Name, s.Digest.SHA256)
	}
	for _, v := range p.Runs[1:] {
		state := "verified"
		if v.NotReproduced != nil {
			state = "intact, but not reproduced by this release"
		}
		printf(w, "  Replaced run %s (%s), of %s, is %s.\n", string(v.Summary.RunID), verdict(&v.Summary), v.Attested.Finished.Format(time.RFC3339), state)
		if opening := p.Runs[0].Admission.Opening; opening != nil && opening.Run == v.Summary.RunID {
			printf(w, "    It signed the marks and the sealed files' digests before the prices were opened, and none has changed.\n")
		}
		for _, d := range v.Decisions {
			printf(w, "    Decision %d, %s: %s.\n      Reason: %s\n", d.Number, d.At.Format(time.RFC3339), d.Describe(), d.Reason)
		}
	}
	if !p.FromStore {
		printf(w, "  It was made from a copy of the run, so it cannot show earlier runs, or that the copy had every decision.\n")
	}
	printf(w, "  It cannot show what was decided after it was packed.\n")
}

// Buyer lists the buyer's details.
func Buyer(w io.Writer, d buyer.Details) {
	days := ""
	if d.ChallengeDays > 0 {
		days = strconv.Itoa(d.ChallengeDays)
	}
	for _, field := range [][2]string{
		{"Name", d.Name}, {"Address", d.Address}, {"Signatory", d.Signatory}, {"Days for a challenge", days}, {"OCID prefix", d.OCIDPrefix},
	} {
		printf(w, "%-22s%s\n", field[0], cmp.Or(strings.ReplaceAll(field[1], "\n", " / "), "not set"))
	}
}
