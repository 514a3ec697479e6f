// Package gates decides whether a worker's claim may be published. It takes the sources from the
// admission and the required checks from the deployment, and never parses a supplier's file.
package gates

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/explain/explanation"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/jsonstream"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/record/version"
)

// A Policy is what the deployment demands of every run.
type Policy struct {
	Profile evidence.Profile
	Secrets *secret.Scanner
}

// Check completes the verdict that the correlate stage began.
func Check(a *run.Admission, claim *run.Claim, v run.Verdict, p Policy) run.Verdict {
	required, others := p.Profile.Checks()
	v.NotApplicable = others
	if v.Error == nil {
		v.Error = claim.Evidence.Error
	}
	if v.Error == nil && (claim.Facts == nil || claim.Comparison == nil) {
		v.Error = run.Errorf(run.GateFailed, "the worker gave neither a comparison nor a cause")
	}
	leak := secretsGate(claim, p.Secrets)
	var checks []evidence.Check
	if v.Error == nil {
		checks = []evidence.Check{
			evidence.Judge(evidence.GateChecks, checksGate(required, claim, v, p.Profile),
				"every check that this deployment requires is there and passed"),
			evidence.Judge(evidence.GateSources, sourcesGate(a, claim),
				fmt.Sprintf("the facts are of the admitted case, with one reading for each of its %d sources", len(a.Sources()))),
			evidence.Judge(evidence.GateComparison, comparisonGate(claim), "the comparison follows from the recorded facts"),
		}
		// The explanation is held only against a comparison that is known to be sound.
		if evidence.FirstFailure(checks) == nil {
			checks = append(checks, evidence.Judge(evidence.GateExplanation, Explanation(claim), "the memo agrees with the comparison"))
		}
	}
	checks = append(checks, evidence.Judge(evidence.GateSecrets, leak, "the worker's output holds no key"))
	v.Checks = slices.Concat(v.Checks, checks)
	if v.Withheld = leak != nil; v.Withheld {
		// Any other cause or call may quote the key.
		v = run.Verdict{Withheld: true, Checks: checks[len(checks)-1:]}
	}
	if v.Error == nil {
		v.Error = run.AsError(run.GateFailed, evidence.FirstFailure(v.Checks))
	}
	v.Finished = time.Now().UTC()
	return v
}

// The checks that are made outside the worker, so that it cannot vouch for them.
var (
	byCorrelate = []evidence.ID{evidence.CallsCorrelated, evidence.GatewayCorrelated}
	byGates     = []evidence.ID{evidence.GateChecks, evidence.GateSources, evidence.GateComparison, evidence.GateExplanation, evidence.GateSecrets}
)

func checksGate(required []evidence.ID, claim *run.Claim, v run.Verdict, profile evidence.Profile) error {
	for _, c := range claim.Evidence.Checks {
		if slices.Contains(byCorrelate, c.ID) || slices.Contains(byGates, c.ID) || !slices.Contains(required, c.ID) {
			return fmt.Errorf("the worker reports %.60q, which is not its to make in this deployment", c.ID)
		}
	}
	if slices.Contains(profile, evidence.SupplierAPI) != (claim.Facts.Availability != nil) {
		return errors.New("the facts must hold availability if there is a supplier API, and only then")
	}
	told := claim.Evidence.Explanation
	if asked := slices.Contains(profile, evidence.Model); asked && told.Model == "" || !asked && !sameJSON(told, evidence.Turn{}) {
		return errors.New("the evidence must hold a model's turn if there is a model, and only then")
	}
	required = slices.DeleteFunc(slices.Clone(required), func(id evidence.ID) bool { return slices.Contains(byGates, id) })
	return errors.Join(
		Passed(required, slices.Concat(claim.Evidence.Checks, v.Checks)),
		Passed(nil, []evidence.Check{evidence.CheckProcesses(claim.Evidence.Processes)}))
}

// Passed fails unless each required check is there, and every check passed.
func Passed(required []evidence.ID, checks []evidence.Check) error {
	for _, id := range required {
		if !slices.ContainsFunc(checks, func(c evidence.Check) bool { return c.ID == id }) {
			return fmt.Errorf("check %s is missing", id)
		}
	}
	return evidence.FirstFailure(checks)
}

// comparisonGate puts its own comparison in place of the worker's, so that two are never in memory at once.
func comparisonGate(claim *run.Claim) error {
	claimed, err := claim.Comparison.Digest()
	if err != nil {
		return err
	}
	claim.Comparison = nil
	if claim.Comparison, err = compare.Bids(*claim.Facts); err != nil {
		return fmt.Errorf("the recorded facts give no comparison: %w", err)
	}
	if own, err := claim.Comparison.Digest(); err != nil || own == claimed {
		return err
	}
	const differs = "the worker's comparison is not the one that its facts give"
	if theirs := claim.Evidence.Program; theirs != version.String() {
		return fmt.Errorf("%s; it names release %.40q and the gates are of %q, so if an upgrade was under way, submit the case again", differs, theirs, version.String())
	}
	return errors.New(differs)
}

// Explanation fails unless the model's answer, where one is published, came after it read the evidence
// and passes the memo's gates.
func Explanation(claim *run.Claim) error { return answered(claim, explanation.Gate) }

// Choice is Explanation for the answer's choice of suppliers alone.
func Choice(claim *run.Claim) error { return answered(claim, explanation.GateChoice) }

func answered(claim *run.Claim, gate func(*award.Comparison, evidence.Answer) []evidence.Rejection) error {
	told := claim.Evidence.Explanation
	if told.Accepted == nil {
		return nil
	}
	err := explanation.Breach(gate(claim.Comparison, *told.Accepted))
	if !told.Grounded() {
		err = errors.Join(err, errors.New("nothing shows that the model read the evidence"))
	}
	return err
}

func secretsGate(claim *run.Claim, secrets *secret.Scanner) error {
	if secrets == nil {
		secrets = secret.NewScanner()
	}
	if secrets.Keys() == 0 {
		return secrets.Control()
	}
	return errors.Join(secrets.Control(), jsonstream.Line(secrets.Scanning("the worker's output"), claim))
}

func sameJSON[T any](a, b T) bool {
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}
