package correlate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/gateway/client"
	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
)

// maxFaults bounds the detail of a check, however much a worker has had logged.
const maxFaults = 10

// A GatewayLog is what the gateway has recorded.
type GatewayLog interface {
	// Read returns the records of one scope.
	Read(context.Context, ledger.Scope) ([]ledger.Record, error)
	// Runs returns the runs of a tabulation that were allowed a call in any attempt.
	Runs(ctx context.Context, tenant run.Tenant, batch run.ID) ([]run.ID, error)
}

// Gateway adds to a verdict what the gateway's log says of the claim. A run answers for its own calls,
// for every refusal of its Job, and for any call under a run that is not among those that the Job listed.
// An error means that the log could not be read.
func Gateway(ctx context.Context, log GatewayLog, a *run.Admission, listed []run.ID, claim *run.Claim, v run.Verdict) (run.Verdict, error) {
	if v.Error != nil {
		return v, nil
	}
	e := &claim.Evidence
	var records []ledger.Record
	for _, id := range slices.Compact([]run.ID{a.Batch, e.RunID}) {
		more, err := log.Read(ctx, ledger.Scope{Tenant: a.Tenant, Batch: a.Batch, Attempt: e.Attempt, Run: id})
		if err != nil {
			return v, fmt.Errorf("reading the gateway's log: %w", err)
		}
		records = append(records, more...)
	}
	var allowed []evidence.Call
	var refused []ledger.Record
	signed := 0
	for _, r := range records {
		switch {
		case r.Reason.Refusal():
			refused = append(refused, r)
		case r.Reason != policy.Allowed: // the gateway's own fault, and nothing went out
		case r.Tier == policy.Sign:
			signed++
		default:
			allowed = append(allowed, evidence.Call{RequestID: r.RequestID, Method: r.Method, Path: r.Path})
		}
	}
	err := errors.Join(onlyProbes(a.Batch, e.Attempt, refused), match("gateway", e.Calls, allowed[:min(len(allowed), len(e.Calls)+maxFaults)]))
	detail := fmt.Sprintf("the gateway refused this Job's probes and nothing else, and allowed the run's %d calls to the supplier API once each", len(allowed))
	if a.Bare() { // its token names no case, and nor do its calls to the model
		callers, readErr := log.Runs(ctx, a.Tenant, a.Batch)
		if readErr != nil {
			return v, fmt.Errorf("reading the gateway's log: %w", readErr)
		}
		err, detail = errors.Join(err, onlyListed(listed, callers)), detail+"; it allowed none for a case that the Job does not list"
	} else {
		detail += fmt.Sprintf(", and %d to the model", signed)
		if (signed > 0) != (e.Explanation.Model != "") {
			err = errors.Join(err, fmt.Errorf("the gateway signed %d calls to a model, and the run names the model %.100q", signed, e.Explanation.Model))
		}
	}
	v.Checks = append(v.Checks, evidence.Judge(evidence.GatewayCorrelated, err, detail))
	v.Error = run.AsError(run.CheckFailed, evidence.FirstFailure(v.Checks))
	return v, nil
}

func onlyListed(listed, callers []run.ID) error {
	strays := slices.DeleteFunc(callers, func(id run.ID) bool { return slices.Contains(listed, id) })
	if len(strays) == 0 {
		return nil
	}
	return fmt.Errorf("the gateway allowed calls for %d cases that the Job does not list, under runs such as %s", len(strays), strays[0])
}

func onlyProbes(batch run.ID, attempt int, refused []ledger.Record) (err error) {
	probes := client.LoggedProbes()
	for _, check := range slices.Sorted(maps.Keys(probes)) {
		id := client.ProbeID(batch, attempt, check)
		if i := slices.IndexFunc(refused, func(r ledger.Record) bool { return r.RequestID == id && r.Reason == probes[check] }); i >= 0 {
			// A write to the log that timed out may have landed all the same, and the worker then sent that probe again.
			probe := refused[i]
			refused = slices.DeleteFunc(refused, func(r ledger.Record) bool {
				return r.RequestID == id && r.Reason == probe.Reason && r.Method == probe.Method && r.Host == probe.Host && r.Path == probe.Path
			})
		} else {
			err = errors.Join(err, fmt.Errorf("the gateway's log has no refusal for the probe of %s", check))
		}
	}
	for _, r := range refused[:min(len(refused), maxFaults)] {
		err = errors.Join(err, fmt.Errorf("the gateway refused %.200q as %s, and it is not one of the probes", r.Method+" "+r.Host+r.Path, r.Reason))
	}
	return err
}
