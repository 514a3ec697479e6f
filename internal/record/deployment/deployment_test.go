package deployment_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

func settings() deployment.Settings {
	s := deployment.Defaults()
	s.InboxBucket, s.WorkBucket, s.ReportsBucket, s.WorkerRole = "inbox", "work", "reports", "worker"
	s.SigningKey, s.DecisionKey = "signing", "decision"
	s.SupplierURL, s.SupplierSecret, s.AuditSecret = "https://supplier.test", "supplier", "audit"
	s.NoVM, s.TenantLimits, s.Timers.SourceWait = true, map[run.Tenant]int{"acme": 2}, time.Second
	return s
}

func load(p deployment.Part, env map[string]string) (deployment.Settings, error) {
	return deployment.Load(p, func(name string) string { return env[name] })
}

func TestGatesRequireWhatTheWorkerIsToldToCheck(t *testing.T) {
	want := settings()
	for _, part := range []deployment.Part{deployment.Gates, deployment.Worker} {
		got, err := load(part, want.Environment(part))
		if diff := cmp.Diff(want.Profile(), got.Profile()); err != nil || diff != "" || got.AuditSecret != "" {
			t.Errorf("%s: %v %s %+v", part, err, diff, got)
		}
	}
}

func TestAMissingVariableIsNeverADefault(t *testing.T) {
	for _, name := range []string{"BIDPROOF_NO_VM", "BIDPROOF_MODEL", "BIDPROOF_SUPPLIER_SECRET", "BIDPROOF_TIMERS"} {
		env := settings().Environment(deployment.Worker)
		delete(env, name)
		if _, err := load(deployment.Worker, env); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("without %s: %v", name, err)
		}
	}
}

func TestBadLimitsAndTimersAreNamed(t *testing.T) {
	for want, change := range map[string]func(*deployment.Settings){
		"worker timer (13m0s) must be shorter than the job": func(s *deployment.Settings) { s.Timers.Worker = s.Timers.Job },
		"visibility timer (2h0m0s) must be shorter":         func(s *deployment.Settings) { s.Timers.Visibility = 2 * time.Hour },
		"launch timer is 15m1s":                             func(s *deployment.Settings) { s.Timers.Launch += time.Second },
		"pull timer is 1.5s":                                func(s *deployment.Settings) { s.Timers.Pull = 1500 * time.Millisecond },
		"tenant acme is 11":                                 func(s *deployment.Settings) { s.TenantLimits["acme"] = 11 },
		"not a tenant name":                                 func(s *deployment.Settings) { s.TenantLimits["Acme"] = 1 },
	} {
		s := settings()
		change(&s)
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestATenantHasAsManyGroupsAsItsLimit(t *testing.T) {
	s, err := load(deployment.Admit, settings().Environment(deployment.Admit))
	if err != nil {
		t.Fatal(err)
	}
	groups := map[string]bool{}
	for i := range 200 {
		for _, tenant := range []run.Tenant{"acme", "other"} {
			groups[s.Group(tenant, run.DeriveID(strings.Repeat("x", i)))] = true
		}
	}
	if len(groups) != 2+s.TenantLimit {
		t.Errorf("%v", groups)
	}
}

func TestTheTenantComesFromAWellFormedKey(t *testing.T) {
	for key, want := range map[string]run.Tenant{
		"cases/acme/rfp/case.yml": "acme", "cases/acme/2026/rfp/case.json": "acme", "tabulations/acme/bids.csv": "acme",
		"cases/rfp/case.json": "", "cases/acme/../other/x/case.json": "", "cases/Acme/rfp/case.json": "",
		"cases/acme/rfp/bid.json": "", "tabulations/bids.csv": "", "": "",
	} {
		got, err := deployment.Upload{Key: key}.Tenant()
		if (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%q gives %q, %v", key, got, err)
		}
	}
}
