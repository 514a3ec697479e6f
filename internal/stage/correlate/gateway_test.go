package correlate_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/gateway/client"
	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/correlate"
	"github.com/bidproof/bidproof/internal/tender"
)

// logOf returns a gateway's log that holds records, and its file.
func logOf(t *testing.T, records ...ledger.Record) (*ledger.File, string) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "log")
	log, err := ledger.OpenFile(name)
	for _, r := range records {
		err = errors.Join(err, log.Write(t.Context(), r))
	}
	if err := errors.Join(err, log.Close()); err != nil {
		t.Fatal(err)
	}
	return log, name
}

func TestTheRecordMustMatchTheGatewaysLog(t *testing.T) {
	type log = []ledger.Record
	record := func(of run.ID, reason policy.Reason, tier policy.Tier, id string) ledger.Record {
		return ledger.Record{Scope: ledger.Scope{Tenant: "acme", Batch: "b", Attempt: 2, Run: of}, Reason: reason, Tier: tier, RequestID: id, Method: "GET", Path: "/p"}
	}
	name := record("b", policy.HostNotAllowed, "", client.ProbeID("b", 2, evidence.GatewaySecondName))
	order := record("b", policy.PathNotAllowed, policy.Key, client.ProbeID("b", 2, evidence.GatewayOperation))
	read, turn := record("b", policy.Allowed, policy.Key, "1"), record("b", policy.Allowed, policy.Sign, "")
	stray, earlier := record("b", policy.OtherCase, policy.Key, "3"), record("b", policy.OtherCase, policy.Key, "3")
	disguised := name
	earlier.Attempt, disguised.Path = 1, "/other"
	own, neighbour := record("r", policy.Allowed, policy.Key, "1"), record("n", policy.Allowed, policy.Key, "9")
	unlisted := record("u", policy.Allowed, policy.Key, "8")
	unlistedEarlier, otherBatch := unlisted, unlisted
	unlistedEarlier.Attempt, otherBatch.Batch = 1, "c"

	for title, c := range map[string]struct {
		run     run.ID
		log     log
		failure string
	}{
		"the probes and each call once":    {"b", log{name, order, read, turn}, ""},
		"a fault of the gateway's":         {"b", log{name, order, record("b", policy.PolicyUnreadable, "", "4"), read, turn}, ""},
		"an earlier attempt's refusal":     {"b", log{earlier, name, order, read, turn}, ""},
		"one run of a tabulation":          {"r", log{name, order, own, neighbour, otherBatch}, ""},
		"a case that is not listed":        {"r", log{name, order, own, unlisted}, "does not list, under runs such as u"},
		"the same, before a crash":         {"r", log{unlistedEarlier, name, order, own}, "does not list, under runs such as u"},
		"an empty log":                     {"b", nil, "no refusal for the probe"},
		"a probe that was not sent":        {"b", log{name, read, turn}, "probe of gateway.operation"},
		"a probe that was sent again":      {"b", log{name, name, order, read, turn}, ""},
		"a probe's id on another request":  {"b", log{name, disguised, order, read, turn}, "not one of the probes"},
		"another refusal":                  {"b", log{name, order, read, turn, stray}, "other_case"},
		"a refusal elsewhere in its batch": {"r", log{name, order, own, stray}, "other_case"},
		"a call that went round":           {"b", log{name, order, turn}, "missing from the gateway's log"},
		"a call that is not recorded":      {"b", log{name, order, read, turn, record("b", policy.Allowed, policy.Tunnel, "")}, "does not record"},
		"a model that was never called":    {"b", log{name, order, read}, "signed 0 calls"},
	} {
		a := &run.Admission{Origin: run.Origin{Tenant: "acme", Batch: "b"}}
		if c.run == a.Batch {
			a.Case = tender.Case{File: "case.yaml"}
		}
		claim := &run.Claim{Evidence: run.Evidence{RunID: c.run, Attempt: 2, Explanation: evidence.Turn{Model: "bedrock:m"}, Calls: []evidence.Call{
			{RequestID: "1", Method: "GET", Path: "/p", Status: 200}, {RequestID: "2", Method: "GET", Path: "/p", Status: 401},
		}}}
		file, _ := logOf(t, c.log...)
		v, err := correlate.Gateway(t.Context(), file, a, []run.ID{c.run, "n"}, claim, run.Verdict{})
		if err != nil || len(v.Checks) != 1 || (v.Error == nil) != (c.failure == "") || !strings.Contains(v.Checks[0].Detail, c.failure) {
			t.Errorf("%s: got %+v, %v; want failure %q", title, v, err, c.failure)
		}
	}
}

func TestAGatewayLogThatCannotBeReadGivesNoVerdict(t *testing.T) {
	log, name := logOf(t)
	if err := os.Remove(name); err != nil {
		t.Fatal(err)
	}
	if _, err := correlate.Gateway(t.Context(), log, &run.Admission{}, nil, &run.Claim{}, run.Verdict{}); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}
