// Package correlate holds a run's record of its calls against the supplier API's own log, and the gateway's.
package correlate

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
)

// Correlate starts the verdict on a claim. The log's client is nil where there is no supplier API.
// An error means that the log could not be read, and that the stage may be tried again.
func Correlate(ctx context.Context, log *supplierapi.Client, claim *run.Claim) (run.Verdict, error) {
	verdict := run.Verdict{Error: claim.Evidence.Error}
	if log == nil || verdict.Error != nil {
		return verdict, nil
	}
	logged, err := log.Requests(ctx, claim.Evidence.RunID)
	if err != nil {
		return verdict, run.AsError(run.SupplierAPIError, err)
	}
	var current []evidence.Call
	for _, call := range logged {
		if earlier(call, &claim.Evidence) {
			verdict.EarlierCalls = append(verdict.EarlierCalls, call)
		} else {
			current = append(current, call)
		}
	}
	err = errors.Join(expected(&claim.Evidence), match("server", claim.Evidence.Calls, current))
	verdict.Checks = []evidence.Check{evidence.Judge(evidence.CallsCorrelated, err,
		fmt.Sprintf("the supplier API logged this attempt's %d calls once each, and nothing else", len(current)))}
	verdict.Error = run.AsError(run.CheckFailed, evidence.FirstFailure(verdict.Checks))
	return verdict, nil
}

// earlier reports whether a call is one that an earlier attempt at this run had reason to make.
func earlier(call evidence.Call, e *run.Evidence) bool {
	rest, ours := strings.CutPrefix(call.RequestID, string(e.RunID)+"-")
	number, _, _ := strings.Cut(rest, "-")
	attempt, err := strconv.Atoi(number)
	return ours && err == nil && attempt < e.Attempt && slices.ContainsFunc(needed(e), func(n evidence.Call) bool { return sameRoute(n, call) })
}

// needed lists the calls that every run makes, each with the status that answers it.
func needed(e *run.Evidence) []evidence.Call {
	return []evidence.Call{
		{Method: http.MethodGet, Path: supplierapi.SuppliersPath(e.CaseID), Status: http.StatusOK},
		{Method: http.MethodPost, Path: supplierapi.RecommendationsPath(e.CaseID), Status: http.StatusCreated},
	}
}

// expected keeps a worker from passing by recording no calls, or by owning up to others.
func expected(e *run.Evidence) (err error) {
	for _, need := range needed(e) {
		if !slices.ContainsFunc(e.Calls, func(c evidence.Call) bool { return sameRoute(need, c) && c.Status == need.Status }) {
			err = errors.Join(err, fmt.Errorf("the run records no successful %s %s", need.Method, need.Path))
		}
	}
	for _, call := range e.Calls {
		if !refused(call) && !slices.ContainsFunc(needed(e), func(n evidence.Call) bool { return sameRoute(n, call) }) {
			err = errors.Join(err, fmt.Errorf("the run had no reason to call %s", describe(call)))
		}
	}
	return err
}

func refused(call evidence.Call) bool {
	return call.Status == http.StatusUnauthorized || call.Status == http.StatusForbidden
}

func match(whose string, recorded, logged []evidence.Call) (err error) {
	for _, call := range recorded {
		before := len(logged)
		logged = slices.DeleteFunc(slices.Clone(logged), func(l evidence.Call) bool { return l.RequestID == call.RequestID && sameRoute(call, l) })
		switch arrived := before - len(logged); {
		case arrived > 1:
			err = errors.Join(err, fmt.Errorf("%s is in the %s's log %d times", describe(call), whose, arrived))
		case arrived == 1 && refused(call):
			err = errors.Join(err, fmt.Errorf("%s is recorded as refused, but the %s accepted it", describe(call), whose))
		case arrived == 0 && !refused(call) && !supplierapi.Unsettled(call.Status):
			err = errors.Join(err, fmt.Errorf("%s is missing from the %s's log", describe(call), whose))
		}
	}
	for _, call := range logged {
		err = errors.Join(err, fmt.Errorf("%s is in the %s's log, but the run does not record it", describe(call), whose))
	}
	return err
}

// sameRoute allows for a server that logs paths decoded, or below the prefix it is mounted at.
func sameRoute(ours, logged evidence.Call) bool {
	decoded, err := url.PathUnescape(ours.Path)
	return ours.Method == logged.Method &&
		(strings.HasSuffix(logged.Path, ours.Path) || err == nil && strings.HasSuffix(logged.Path, decoded))
}

func describe(call evidence.Call) string {
	return fmt.Sprintf("%.200q", call.Method+" "+call.Path+" "+call.RequestID)
}
