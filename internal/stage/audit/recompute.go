package audit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/version"
	"github.com/bidproof/bidproof/internal/stage/gates"
)

// ErrNotReproduced is matched by the error for an untouched run of another release whose outcome this
// release does not reach. A correction and a forgery by the key's holder look alike from here, so neither verifies.
var ErrNotReproduced = errors.New("no file has changed since it was signed, but this release does not reach the run's outcome")

// maxDifferences keeps an error short where one line that moved makes every later one differ.
const maxDifferences = 50

// differences are where this release departs from a run. Both hold values and codes, never wording.
type differences struct{ outcome, details []string }

// release returns the one that the run names. A run that was under way during an upgrade names two:
// one computed it, and the other signed it. It is this release's only if both are.
func (v *Verified) release() string {
	if v.Attested.Program == version.String() {
		return v.Evidence.Program
	}
	return v.Attested.Program
}

// judge is the only use of the release that a run names. The signer may name any, so it never excuses another outcome.
func (v *Verified) judge(d differences) error {
	switch all := strings.Join(shortened(slices.Concat(d.outcome, d.details)), "\n"); {
	case all == "":
		return nil
	case v.release() == version.String():
		return errors.New(all)
	case d.outcome != nil:
		return fmt.Errorf("%w:\n%s\nThe run names bidproof %.40q, and this is %q. If that release verifies it, the result "+
			"has since been corrected: run the case in %s/ again, and compare the two (`bidproof diff`). If not, the run was false when it was signed",
			ErrNotReproduced, all, v.release(), version.String(), run.InputsDir)
	}
	v.Differences = append(v.Differences, d.details...) // all of them, so that many small ones cannot hide another
	return nil
}

func shortened(all []string) []string {
	if more := len(all) - maxDifferences; more > 0 {
		return append(all[:maxDifferences:maxDifferences], fmt.Sprintf("and %d more", more))
	}
	return all
}

func (v *Verified) recompute() error {
	return v.judge(v.against(v.Facts.Facts, nil, run.ComparisonFile, "the facts"))
}

// Replay holds the run against facts that were read again from its originals. Where lots depend on each other, it solves again.
func (v *Verified) Replay(facts award.Facts, solver mip.Solver) error {
	const published, source = "the run", "the originals"
	if facts.Searches = nil; v.Facts.Searches != nil {
		// A solver that cannot be used says nothing against the run.
		if _, err := compare.Solve(&facts, solver); errors.As(err, new(*award.SolverError)) {
			return fmt.Errorf("the award could not be solved again: %w", errors.Unwrap(err))
		}
	}
	d := v.against(facts, solver, published, source)
	d.details = append(d.details, sentences(changes(stated(v.Facts.Readings), stated(facts.Readings)), published, source)...)
	return v.judge(d)
}

// Refused is Replay for originals that this release does not accept as a case.
func (v *Verified) Refused(cause error) error { return v.judge(noComparison("the originals", cause)) }

func noComparison(source string, cause error) differences {
	return differences{outcome: []string{fmt.Sprintf("%s give no comparison: %v", source, cause)}}
}

// against evaluates facts by this release's rules. published and source name the two sides in its sentences.
func (r *Run) against(facts award.Facts, solver mip.Solver, published, source string) differences {
	d, today := r.differences(facts, solver, published, source)
	if d.outcome == nil || r.Comparison.Scenarios != nil || r.Comparison.Allocation != nil {
		return d
	}
	// A run from before some rules is right if it follows those of its day. What today's would give is a detail.
	facts.NoOrderTerms = true
	then, _ := r.differences(facts, nil, published, source)
	if then.outcome != nil && r.Comparison.Questions == nil {
		facts.FirstRules = true
		then, _ = r.differences(facts, nil, published, source)
	}
	if then.outcome != nil {
		return d
	}
	then.details = append(then.details, fmt.Sprintf("%s follows the rules of its own release; in a new run, %s would give %s", published, source, today))
	return then
}

// differences also says in a few words what the facts give.
func (r *Run) differences(facts award.Facts, solver mip.Solver, published, source string) (_ differences, gives string) {
	c, err := compare.Solve(&facts, solver)
	if err != nil {
		return noComparison(source, err), "an award in which the lots depend on each other"
	}
	own := &Run{Facts: run.Facts{Facts: facts}, Comparison: *c}
	d := differences{
		outcome: sentences(changesIn(r, own, outcome, winners, allocation), published, source),
		details: sentences(changesIn(r, own, reasons, rules, needs, offers), published, source),
	}
	if r.Comparison.Scenarios != nil {
		d.details = append(d.details, sentences(changesIn(r, own, scenarios), published, source)...)
	}
	return d, strings.TrimSpace(string(c.Status) + " " + deref(c.Winner) + findings(c.Review))
}

func sentences(changes []Change, published, source string) (all []string) {
	for _, c := range changes {
		all = append(all, fmt.Sprintf("%s: %s has %s, but %s give %s", c.What, published, c.Before, source, c.After))
	}
	return all
}

// regate puts a model's answer through this release's gates. Its choice must pass them. Its statements were
// those on offer in its day, so what today's offer lacks or requires is a detail. Stored prose is not judged.
func (v *Verified) regate() error {
	if err := gates.Choice(v.claim()); err != nil {
		return err
	}
	if a := v.Evidence.Explanation.Accepted; a != nil && a.Text != "" && a.Statements == nil {
		return nil
	}
	if err := gates.Explanation(v.claim()); err != nil {
		return v.judge(differences{details: strings.Split(err.Error(), "\n")})
	}
	return nil
}
