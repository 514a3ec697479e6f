package deployment

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A variable carries one setting to the parts that use it. A string travels as it is, anything else as JSON.
type variable struct {
	name     string
	value    any
	required bool
	users    []Part
}

func (s *Settings) variables(p Part) []variable {
	pod := func(others ...Part) []Part { return append(others, Launch, Worker) } // the launcher hands these on
	hasAPI := s.SupplierURL != ""
	all := []variable{
		{"BIDPROOF_NAME", &s.Name, true, []Part{p}},
		{"BIDPROOF_INBOX_BUCKET", &s.InboxBucket, true, []Part{API, Admit, Decide}},
		{"BIDPROOF_WORK_BUCKET", &s.WorkBucket, true, pod(API, Admit, Correlate, Gates, Publish, Record, Decide)},
		{"BIDPROOF_REPORTS_BUCKET", &s.ReportsBucket, true, []Part{API, Admit, Publish, Record, Decide}},
		{"BIDPROOF_STATE_MACHINE", &s.StateMachine, true, []Part{Intake}},
		{"BIDPROOF_TOPIC", &s.Topic, true, []Part{Publish, Record}},
		{"BIDPROOF_SIGNING_KEY", &s.SigningKey, true, []Part{API, Admit, Publish, Decide}},
		{"BIDPROOF_DECISION_KEY", &s.DecisionKey, true, []Part{API, Admit, Decide}},
		{"BIDPROOF_TENANT_ROLE", &s.TenantRole, true, []Part{API}},
		{"BIDPROOF_CLUSTER", &s.Cluster, true, []Part{Launch}},
		{"BIDPROOF_NAMESPACE", &s.Namespace, true, []Part{Launch}},
		{"BIDPROOF_IMAGE", &s.Image, true, []Part{Launch}},
		{"BIDPROOF_CPU", &s.CPU, true, []Part{Launch}},
		{"BIDPROOF_MEMORY", &s.Memory, true, []Part{Launch}},
		{"BIDPROOF_WORKER_ROLE", &s.WorkerRole, true, pod()},
		{"BIDPROOF_NO_VM", &s.NoVM, true, pod(Gates)},
		{"BIDPROOF_SUPPLIER_URL", &s.SupplierURL, false, pod(Correlate, Gates)},
		{"BIDPROOF_SUPPLIER_SECRET", &s.SupplierSecret, hasAPI, pod(Gates)},
		{"BIDPROOF_AUDIT_SECRET", &s.AuditSecret, hasAPI, []Part{Correlate}},
		{"BIDPROOF_MODEL", &s.Model, true, pod(Gates)},
		{"BIDPROOF_GATEWAY", &s.Gateway, false, pod(Correlate, Gates)},
		{"BIDPROOF_MAX_JOBS", &s.MaxJobs, true, []Part{Admit, Launch}},
		{"BIDPROOF_TENANT_LIMIT", &s.TenantLimit, true, []Part{Admit}},
		{"BIDPROOF_TENANT_LIMITS", &s.TenantLimits, false, []Part{Admit}},
		{"BIDPROOF_TIMERS", &s.Timers, true, pod(Admit)},
	}
	return slices.DeleteFunc(all, func(v variable) bool { return !slices.Contains(v.users, p) })
}

// Environment returns the variables from which Load recovers p's settings.
func (s Settings) Environment(p Part) map[string]string {
	env := map[string]string{}
	for _, v := range s.variables(p) {
		if text, ok := v.value.(*string); !ok {
			data, _ := json.Marshal(v.value) // numbers, booleans and maps of them
			env[v.name] = string(data)
		} else if *text != "" {
			env[v.name] = *text
		}
	}
	return env
}

// Load reads and checks p's settings.
func Load(p Part, getenv func(string) string) (Settings, error) {
	s := Defaults()
	var errs []error
	for _, v := range s.variables(p) {
		if text, ok := v.value.(*string); ok {
			*text = getenv(v.name)
		} else if value := getenv(v.name); value != "" {
			if err := json.Unmarshal([]byte(value), v.value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", v.name, err))
			}
		}
	}
	for _, v := range s.variables(p) { // again, since one setting can make another necessary
		if v.required && getenv(v.name) == "" {
			errs = append(errs, fmt.Errorf("%s is not set", v.name))
		}
	}
	return s, errors.Join(append(errs, s.Validate())...)
}
