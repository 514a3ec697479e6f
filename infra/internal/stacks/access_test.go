package stacks

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/infra/template"
)

// whoMay lists the roles whose own policies allow a call. The worker is pod p1, inside the VPC.
func whoMay(t *testing.T, s synthesized, action, resource string, more ...keys) string {
	t.Helper()
	var names []string
	for _, role := range s.roles(t) {
		context := keys{"aws:PrincipalTag/kubernetes-pod-uid": "p1", "aws:SourceVpce": s3Endpoint(t, s)}
		for _, m := range more {
			maps.Copy(context, m)
		}
		for _, tag := range role.Tags {
			context["aws:PrincipalTag/"+tag.Key] = tag.Value
		}
		if template.Allows(role.Statements, request(action, resource, context)) {
			names = append(names, strings.TrimPrefix(role.RoleName, s.cfg.Name+"-"))
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestEachFolderHasOnlyItsOwnWriters(t *testing.T) {
	for key, want := range map[string]string{
		"inbox/cases/acme/rfp/case.yaml":                                     "tenant-acme",
		"inbox/tabulations/globex/bids.csv":                                  "tenant-globex",
		"inbox/cases/acme-two/rfp/case.yaml":                                 "",
		"inbox/answers/acme/r/a.json":                                        "decide",
		"reports/memory/acme/answers/p/a.json":                               "publish",
		"reports/purchases/acme/p/r":                                         "publish",
		"work/downloads/acme/r":                                              "decide",
		"work/buyers/acme/details.json":                                      "",
		"work/admissions/acme/r.json":                                        "admit",
		"work/sources/acme/digest":                                           "admit",
		"work/attempts/acme/r/1.json":                                        "launch",
		"work/work/p1/in/manifest.json":                                      "launch",
		"work/work/p1/out/claim.json":                                        "worker",
		"work/work/p2/out/claim.json":                                        "",
		"work/work/p1-canary/out/canary":                                     "launch",
		"work/verdicts/correlate/acme/r/d.json":                              "correlate",
		"work/verdicts/gates/acme/r/d.json":                                  "gates",
		"reports/runs/acme/r/attestation.json":                               "publish",
		"reports/summaries/tenant=acme/d/r.json":                             "publish",
		"reports/summaries/tenant=acme/d/r.failed.json":                      "publish record",
		"reports/runs/acme/0123456789abcdef0123/decisions/1.json":            "decide",
		"reports/runs/acme/0123456789abcdef0123/inputs/decisions/offer.json": "publish",
	} {
		if got := whoMay(t, hardened, "s3:PutObject", hardened.object(key)); got != want {
			t.Errorf("%s is written by %q, want %q", key, got, want)
		}
		for _, action := range []string{"s3:DeleteObject", "s3:DeleteObjectVersion"} {
			if got := whoMay(t, hardened, action, hardened.object(key)); got != "" {
				t.Errorf("%s may %s %s", got, action, key)
			}
		}
	}
}

func TestOnlyATenantChangesItsDrafts(t *testing.T) {
	for _, action := range []string{"s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:DeleteObjectVersion"} {
		for key, want := range map[string]string{"work/drafts/acme/purchases/p/1.json": "tenant-acme", "work/drafts/acme-two/purchases/p/1.json": ""} {
			if got := whoMay(t, hardened, action, hardened.object(key)); got != want {
				t.Errorf("%s of %s is open to %q, want %q", action, key, got, want)
			}
		}
	}
}

func TestATenantReadsOnlyItsOwn(t *testing.T) {
	role, tagged := hardened.role(t, "tenant-acme"), keys{"aws:PrincipalTag/tenant": "acme"}
	for _, form := range []string{
		"reports/runs/?/r/report.html", "reports/failures/?/r/summary.json", "reports/batches/?/r.json",
		"reports/sources/?/digest", "reports/summaries/tenant=?/date=d/r.json", "work/admissions/?/r.json", "work/drafts/?/purchases/p/1.json",
	} {
		for tenant, want := range map[string]bool{"acme": true, "globex": false, "acme-two": false} {
			path := strings.Replace(form, "?", tenant, 1)
			what, key, _ := strings.Cut(path, "/")
			listing := keys{"s3:prefix": key}
			maps.Copy(listing, tagged)
			read := template.Allows(role.Statements, request("s3:GetObject", hardened.object(path), tagged))
			list := template.Allows(role.Statements, request("s3:ListBucket", bucket(hardened.cfg.Bucket(what)).arn(), listing))
			if read != want || list != want {
				t.Errorf("acme reads %s: %t, lists it: %t", path, read, list)
			}
		}
	}
	var trusted []string
	for _, s := range role.AssumeRolePolicyDocument.Statement {
		var principal struct{ AWS template.Strings }
		if err := json.Unmarshal(s.Principal, &principal); err != nil || !slices.Equal(s.Action, []string{"sts:AssumeRole"}) {
			t.Errorf("a submitter may %v, and so perhaps choose its own tag (%v)", s.Action, err)
		}
		trusted = append(trusted, principal.AWS...)
	}
	if diff := cmp.Diff(hardened.cfg.Tenants["acme"].Submitters, trusted); diff != "" {
		t.Error(diff)
	}
}

func TestAPodReadsOnlyItsOwnFolderAndOnlyFromTheVPC(t *testing.T) {
	role, inside := example.role(t, "worker"), s3Endpoint(t, example)
	for _, c := range []struct {
		key     string
		context keys
		want    bool
	}{
		{"work/work/p1/in/a", keys{"aws:PrincipalTag/kubernetes-pod-uid": "p1", "aws:SourceVpce": inside}, true},
		{"work/work/p2/in/a", keys{"aws:PrincipalTag/kubernetes-pod-uid": "p1", "aws:SourceVpce": inside}, false},
		{"work/sources/default/d", keys{"aws:PrincipalTag/kubernetes-pod-uid": "p1", "aws:SourceVpce": inside}, false},
		{"work/work/p1/in/a", keys{"aws:SourceVpce": inside}, false},
		{"work/work/p1/in/a", keys{"aws:PrincipalTag/kubernetes-pod-uid": "p1", "aws:SourceVpce": "vpce-other"}, false},
		{"work/work/p1/in/a", keys{"aws:PrincipalTag/kubernetes-pod-uid": "p1"}, false},
	} {
		if got := template.Allows(role.Statements, request("s3:GetObject", example.object(c.key), c.context)); got != c.want {
			t.Errorf("reading %s with %v: %t", c.key, c.context, got)
		}
	}
	for _, s := range role.AssumeRolePolicyDocument.Statement {
		if diff := cmp.Diff(map[string]template.Strings{
			"aws:RequestTag/eks-cluster-arn":            {"arn:aws:eks:us-east-1:123456789012:cluster/bidproof"},
			"aws:RequestTag/kubernetes-namespace":       {"bidproof"},
			"aws:RequestTag/kubernetes-service-account": {"bidproof-worker"},
		}, s.Condition["StringEquals"]); diff != "" || !slices.Contains(s.Action, "sts:TagSession") {
			t.Errorf("the worker's trust policy allows %v: %s", s.Action, diff)
		}
	}
}

func TestAnExistingClustersPodsAreTiedToTheEndpointThatItNames(t *testing.T) {
	tied := existingWith(t, "no_vm: true", "s3_endpoint: vpce-01234567")
	for through, want := range map[string]string{"vpce-01234567": "worker", "vpce-other": ""} {
		if got := whoMay(t, tied, "s3:PutObject", tied.object("work/work/p1/out/a"), keys{"aws:SourceVpce": through}); got != want {
			t.Errorf("through %s the pod's folder is open to %q, want %q", through, got, want)
		}
	}
}

func TestEachKeyAndSecretHasItsOwnUsers(t *testing.T) {
	secret := func(name string) string { return example.cfg.ARN("secretsmanager", "secret:bidproof/"+name+"-Ab12Cd") }
	for _, c := range []struct{ action, resource, want string }{
		{"kms:Sign", example.Outputs[config.OutputSigningKey], "publish"},
		{"kms:Sign", example.Outputs[config.OutputDecisionKey], "decide"},
		{"secretsmanager:GetSecretValue", secret("audit"), "correlate"},
		{"secretsmanager:GetSecretValue", secret("supplier"), "gates gateway"},
		{"states:SendTaskSuccess", example.cfg.Settings().StateMachine, "launch"},
		{"sqs:SendMessage", example.cfg.ARN("sqs", "bidproof-work.fifo"), "states"},
	} {
		if got := whoMay(t, reference, c.action, c.resource); got != c.want {
			t.Errorf("%s on %s is open to %q, want %q", c.action, c.resource, got, c.want)
		}
	}
}

func TestNotEvenAnAdministratorSignsOrRewritesAReport(t *testing.T) {
	as := func(role string) keys {
		return keys{"aws:PrincipalArn": example.cfg.RoleARN(role), "s3:if-none-match": "*"}
	}
	for id, signer := range map[string]string{"reportsKey": "publish", "decisionsKey": "decide"} {
		policy := one[struct{ KeyPolicy template.Policy }](t, example, "KMS::Key", id).KeyPolicy.Statement
		for _, role := range []string{"publish", "decide", "admin"} {
			if denied := template.Denies(policy, request("kms:Sign", id, as(role))); denied != (role != signer) {
				t.Errorf("%s signing with %s: denied is %t", role, id, denied)
			}
		}
	}
	policy := one[withPolicy](t, example, "S3::BucketPolicy", "reports").PolicyDocument.Statement
	for _, c := range []struct {
		action, key string
		context     keys
		denied      bool
	}{
		{"s3:PutObject", "runs/t/r/report.html", as("publish"), false},
		{"s3:PutObject", "runs/t/r/decisions/1.json", as("decide"), false},
		{"s3:PutObject", "failures/t/r/summary.json", as("record"), false},
		{"s3:PutObject", "runs/t/r/report.html", as("record"), true},
		{"s3:PutObject", "failures/t/r/summary.json", as("admin"), true},
		{"s3:PutObject", "runs/t/r/report.html", keys{"aws:PrincipalArn": example.cfg.RoleARN("publish")}, true},
		{"s3:DeleteObject", "runs/t/r/report.html", as("admin"), true},
		{"s3:DeleteObjectVersion", "runs/t/r/report.html", as("publish"), true},
	} {
		if got := template.Denies(policy, request(c.action, example.object("reports/"+c.key), c.context)); got != c.denied {
			t.Errorf("%s %s with %v: denied is %t", c.action, c.key, c.context, got)
		}
	}
}

func TestAFunctionInTheVPCCannotUseLambdasNetworkRights(t *testing.T) {
	for _, name := range []string{"launch", "correlate"} {
		statements, code := reference.role(t, name).Statements, keys{"lambda:SourceFunctionArn": example.cfg.ARN("lambda", "function:bidproof-"+name)}
		if !template.Allows(statements, request("ec2:DeleteNetworkInterface", "eni", nil)) || template.Allows(statements, request("ec2:DeleteNetworkInterface", "eni", code)) {
			t.Errorf("%s: Lambda must be allowed, and the function's code denied", name)
		}
	}
}

func TestOnlyTheConfiguredModelMayBeCalled(t *testing.T) {
	const local, models = "arn:aws:bedrock:us-east-1:123456789012:", "arn:aws:bedrock:*::foundation-model/"
	for id, want := range map[string][2]string{
		"us.anthropic.m-v1:0":                     {local + "inference-profile/us.anthropic.m-v1:0", models + "anthropic.m-v1:0"},
		"amazon.nova-pro-v1:0":                    {"arn:aws:bedrock:us-east-1::foundation-model/amazon.nova-pro-v1:0", ""},
		local + "inference-profile/global.a.m":    {local + "inference-profile/global.a.m", models + "a.m"},
		local + "application-inference-profile/x": {local + "application-inference-profile/x", models + "*"},
		local + "provisioned-model/x":             {local + "provisioned-model/x", ""},
	} {
		if arn, behind := modelARNs(example.cfg, id); [2]string{arn, behind} != want {
			t.Errorf("%s gives %s and %s", id, arn, behind)
		}
	}
	statements := hardened.role(t, "gateway").Statements
	profile := keys{"bedrock:InferenceProfileArn": hardened.cfg.ARN("bedrock", "inference-profile/global.anthropic.claude-sonnet-5-5")}
	const regionless = "arn:aws:bedrock:::foundation-model/anthropic.claude-sonnet-5-5"
	if !template.Allows(statements, request("bedrock:InvokeModel", regionless, profile)) || template.Allows(statements, request("bedrock:InvokeModel", regionless, nil)) {
		t.Error("the model must be open through its global profile, and only so")
	}
}
