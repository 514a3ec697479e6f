package config_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/run"
)

const head = "account: 012345678901\nregion: eu-west-1\n"

// created ends on line 6, and existing on line 8.
const (
	created  = head + "cluster:\n  create:\n    admins: [arn:aws:iam::012345678901:role/Admin]\n    api_access: [203.0.113.7/32]\n"
	existing = head + "cluster:\n  existing:\n    name: platform\n    vpc: vpc-01234567\n" +
		"    subnets: [subnet-01234567, subnet-01234568]\n    security_group: sg-01234567\n"
)

func TestAShortFileGetsWorkingDefaults(t *testing.T) {
	c, err := config.Parse("d.yaml", []byte(created+"max_jobs: 5\ntimers: {source_wait: 90s}\ntenants: {acme: {limit: 2}, globex: }\n"))
	if err != nil {
		t.Fatal(err)
	}
	s := c.Settings()
	if s.InboxBucket != "bidproof-inbox-012345678901-eu-west-1" {
		t.Errorf("the inbox is %s; an unquoted account must keep its leading zero", s.InboxBucket)
	}
	if s.TenantLimit != 4 || s.TenantLimits["acme"] != 2 || len(s.TenantLimits) != 1 {
		t.Errorf("the limits are %d and %v; no tenant may take every Job by default", s.TenantLimit, s.TenantLimits)
	}
	if s.Timers.SourceWait != 90*time.Second || s.Timers.Launch != 15*time.Minute {
		t.Errorf("the timers are %+v", s.Timers)
	}
	if names := c.TenantNames(); len(names) != 3 || names[1] != run.DefaultTenant {
		t.Errorf("the tenants are %v", names)
	}
}

func TestATenantThatCanStarveAnotherIsAcceptedWithAWarning(t *testing.T) {
	for keys, want := range map[string]string{
		"tenants: {acme: }":                             "",
		"tenant_limit: 10":                              "", // there is no other tenant
		"max_jobs: 2\ntenants: {acme: }":                "",
		"tenants: {acme: {limit: 10}}":                  "tenant acme may take all 10 Jobs",
		"tenant_limit: 10\ntenants: {acme: {limit: 9}}": "tenant default may take all 10 Jobs",
	} {
		c, err := config.Parse("d.yaml", []byte(created+keys))
		if err != nil {
			t.Fatal(err)
		}
		if got, _, _ := strings.Cut(strings.Join(c.Warnings(), ""), ","); got != want || len(c.Warnings()) > 1 {
			t.Errorf("%s gives %q", keys, c.Warnings())
		}
	}
}

func TestTheGatewayIsOffOnlyWhereTheFileSaysSo(t *testing.T) {
	for keys, want := range map[string]bool{
		"": true, "gateway:": true, "gateway: {enabled: }": true, "gateway: {internal_ranges: [10.0.0.0/8]}": true,
		"gateway: {enabled: false}": false, "model: none": false,
	} {
		if c, err := config.Parse("d.yaml", []byte(created+keys)); err != nil || c.HasGateway() != want {
			t.Errorf("%q: want %t (%v)", keys, want, err)
		}
	}
}

func TestTheLongestNamesFitAWS(t *testing.T) {
	c, err := config.Parse("d.yaml", []byte(strings.Replace(created, "eu-west-1", "ap-southeast-2", 1)+"name: "+strings.Repeat("n", 20)))
	if err != nil {
		t.Fatal(err)
	}
	if bucket, role := c.Bucket("reports"), c.Named("tenant-"+strings.Repeat("t", 32)); len(bucket) > 63 || len(role) > 64 {
		t.Errorf("%s or %s is too long", bucket, role)
	}
}

func TestEachFaultNamesItsLineAndRemedy(t *testing.T) {
	for file, want := range map[string]string{
		"":                                                  "d.yaml is empty; start from",
		"- a\n":                                             "d.yaml: must be a set of keys",
		"a: [\n":                                            "d.yaml: yaml: line 1",
		created + "---\nname: other\n":                      "more than one YAML document",
		created + "region: us-east-1\n":                     `line 7: mapping key "region" already defined`,
		created + "max_job: 3\n":                            "d.yaml, line 7: max_job is not a key; the keys here are schema, name,",
		created + "    zone: [a]\n":                         "line 7: cluster.create.zone is not a key; the keys here are admins, api_access, version, cidr, zones",
		created + "tenants: {a: {limt: 2}}":                 "line 7: tenants.a.limt is not a key; the keys here are limit, submitters",
		created + "max_jobs: many\n":                        "line 7: max_jobs must be a whole number",
		created + "max_jobs: 2.5\n":                         "line 7: max_jobs must be a whole number",
		created + "timers: {job: 600}\n":                    "line 7: timers.job must be a time such as 90s",
		created + "alarm_emails: a@b.c\n":                   "line 7: alarm_emails must be a list",
		created + "controls: true\n":                        "line 7: controls must be a set of keys",
		created + "max_jobs: 1\n":                           "line 7: max_jobs is 1; give 2 to 1000",
		created + "tenant_limit: 11\n":                      "line 7: tenant_limit is 11; give 1 to 10",
		created + "tenant_limit: 0\n":                       "line 7: tenant_limit is 0; give 1 to 10",
		created + "tenants: {a: {limit: 0}}":                "line 7: tenants.a.limit is 0; give 1 to 10",
		created + "tenants:\n  Acme:\n":                     `line 8: tenants.Acme is refused: "Acme" is not a tenant name`,
		created + "timers: {job: 20m}\n":                    "line 7: timers do not fit: the job timer (20m0s) must be shorter than the launch timer",
		created + "name: Bids\n":                            `line 7: name is "Bids"; give 2 to 20 lower-case`,
		created + "name: aws-bids\n":                        `line 7: name is "aws-bids", which AWS or Kubernetes reserves`,
		created + "name: default\n":                         `line 7: name is "default", which AWS or Kubernetes reserves`,
		created + "model: claude\n":                         `line 7: model is "claude"; give none, or bedrock:`,
		created + "gateway: {internal_ranges: [0.0.0.0/0]}": `line 7: gateway.internal_ranges has "0.0.0.0/0"; give networks`,
		created + "supplier_api: http://a":                  `line 7: supplier_api is "http://a"; give reference, none or an https:// URL`,
		created + "    version: 1.35\n":                     `line 7: cluster.create.version is "1.35"; isolated-sandbox needs 1.36`,
		created + "    cidr: 10.0.0.0/24\n":                 `line 7: cluster.create.cidr is "10.0.0.0/24"; give a private /16`,
		created + "    zones: [eu-west-1a]":                 "line 7: cluster.create.zones needs at least 2",
		created + "  existing: {name: a}\n":                 "line 3: cluster needs exactly one of create and existing",
		head:                                                "d.yaml: cluster needs exactly one of create and existing",

		created + "supplier_api: https://a:70000":                    "line 7: supplier_api has port 70000; give 1 to 65535",
		created + "controls: {dns_allow: [a.example]}":               "line 7: controls.dns_allow does nothing without dns_firewall",
		existing + "controls: {dns_firewall: true}":                  "line 9: controls.dns_firewall would filter every workload",
		head + "cluster:\n  create: {api_access: [10.0.0.1/32]}":     `line 4: cluster.create.api_access has "10.0.0.1/32"; give public`,
		head + "cluster:\n  existing: {name: a}":                     "line 4: cluster.existing.vpc is missing; give the id",
		strings.Replace(existing, "01234568", "01234567", 1):         "line 7: cluster.existing.subnets repeats a value",
		strings.Replace(created, "eu-west-1", "us-gov-west-1", 1):    `line 2: region is "us-gov-west-1"; give a commercial Region`,
		strings.Replace(created, "account: 012345678901", "#", 1):    "d.yaml: account is missing; give the account's 12 digits",
		strings.Replace(created, "iam::012345678901", "sts::012", 1): "line 5: cluster.create.admins is",
	} {
		if _, err := config.Parse("d.yaml", []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got: %v\nwant: %s", file, err, want)
		}
	}
}

func TestAMissingFilePointsToTheExample(t *testing.T) {
	if _, err := config.Load(t.TempDir() + "/deployment.yaml"); err == nil || !strings.Contains(err.Error(), "copy infra/deployment.example.yaml") {
		t.Errorf("got %v", err)
	}
}

func TestTheExampleTakesTheFewJobsOfANewAccount(t *testing.T) {
	text, err := os.ReadFile("../../deployment.example.yaml")
	if err != nil {
		t.Fatal(err)
	}
	c, err := config.Parse("d.yaml", []byte(strings.Replace(string(text), "max_jobs: 10", "max_jobs: 2", 1)))
	if err != nil || c.MaxJobs != 2 {
		t.Errorf("got %+v, %v", c, err)
	}
}
