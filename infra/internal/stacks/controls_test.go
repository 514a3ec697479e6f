package stacks

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/infra/template"
)

func TestEveryBucketIsPrivateVersionedEncryptedAndTLSOnly(t *testing.T) {
	for _, s := range each() {
		for id, b := range all[struct {
			BucketName                     string
			BucketEncryption               *struct{}
			VersioningConfiguration        struct{ Status string }
			PublicAccessBlockConfiguration struct{ BlockPublicAcls, BlockPublicPolicy, IgnorePublicAcls, RestrictPublicBuckets bool }
			Tags                           []struct{ Key, Value string }
		}](t, s, "S3::Bucket") {
			block := b.PublicAccessBlockConfiguration
			private := block.BlockPublicAcls && block.BlockPublicPolicy && block.IgnorePublicAcls && block.RestrictPublicBuckets
			if !private || b.BucketEncryption == nil || b.VersioningConfiguration.Status != "Enabled" {
				t.Errorf("%s: %+v", id, b)
			}
			if s.Resources[id].DeletionPolicy != "RetainExceptOnCreate" || !slices.Contains(b.Tags, struct{ Key, Value string }{config.OwnerTag, s.cfg.Name}) {
				t.Errorf("%s must be left to destroy, and marked for it", id)
			}
			what, _, _ := strings.Cut(id, "Bucket")
			policy := one[withPolicy](t, s, "S3::BucketPolicy", what).PolicyDocument.Statement
			if !template.Denies(policy, request("s3:GetObject", s.object(what+"/a"), keys{"aws:SecureTransport": "false"})) {
				t.Errorf("%s can be read without TLS", id)
			}
		}
	}
}

func TestReportsAndKeysAreApartFromWhatDestroyRemoves(t *testing.T) {
	found := 0
	for id, r := range hardened.Resources {
		lasting := r.Type == "AWS::KMS::Key" || strings.HasPrefix(id, "reportsBucket") || strings.HasPrefix(id, "trailBucket")
		if lasting && r.Stack != hardened.cfg.RecordsStack() {
			t.Errorf("%s is in stack %s", id, r.Stack)
		} else if lasting {
			found++
		}
	}
	if found < 3 {
		t.Errorf("only %d of the keys and the two buckets were found", found)
	}
}

func TestOptionalControlsAreOffUntilAskedFor(t *testing.T) {
	for _, mark := range []string{
		"AWS::Route53Resolver::FirewallRuleGroupAssociation", "AWS::CloudTrail::Trail", "AWS::GuardDuty::Detector", "AWS::WAFv2::WebACLAssociation",
		`"EnableKeyRotation":true`, `"DefaultRetention":{"Days":2555,"Mode":"COMPLIANCE"}`,
	} {
		has := func(s synthesized) bool {
			for _, r := range s.Resources {
				if r.Type == mark || strings.Contains(string(r.Properties), mark) {
					return true
				}
			}
			return false
		}
		if !has(hardened) || has(example) {
			t.Errorf("%s: present when on is %t, and when off %t", mark, has(hardened), has(example))
		}
	}
}

func TestGuardDutyNamesTheFeaturesThatItLeavesOff(t *testing.T) {
	got := map[string]string{}
	for _, f := range one[struct {
		Features []struct{ Name, Status string }
	}](t, hardened, "GuardDuty::Detector", "GuardDuty").Features {
		got[f.Name] = f.Status
	}
	if !maps.Equal(got, map[string]string{
		"S3_DATA_EVENTS": "ENABLED", "EKS_AUDIT_LOGS": "ENABLED", "LAMBDA_NETWORK_LOGS": "ENABLED",
		"EBS_MALWARE_PROTECTION": "DISABLED", "RDS_LOGIN_EVENTS": "DISABLED",
	}) {
		t.Errorf("the features are %v", got)
	}
}

func TestTheCustomersKeyCoversEveryStoreAndItsUsers(t *testing.T) {
	key := hardened.Outputs[config.OutputDataKey]
	for _, kind := range []string{"S3::Bucket", "SQS::Queue", "SNS::Topic", "SecretsManager::Secret", "Logs::LogGroup", "DynamoDB::Table"} {
		for _, id := range hardened.IDs("AWS::" + kind) {
			if !strings.Contains(string(hardened.Resources[id].Properties), key) && !strings.HasPrefix(id, "trail") {
				t.Errorf("%s is not under the key", id)
			}
		}
	}
	for _, name := range []string{"worker", "publish", "states", "tenant-acme"} {
		statements := hardened.role(t, name).Statements
		if !template.Allows(statements, request("kms:GenerateDataKey", key, keys{"kms:ViaService": "s3.eu-west-1.amazonaws.com"})) ||
			template.Allows(statements, request("kms:Decrypt", key, nil)) {
			t.Errorf("%s must use the key through a service, and only so", name)
		}
	}
}

func TestTheDNSFirewallBlocksWhatItDoesNotList(t *testing.T) {
	lists := all[struct{ Domains []string }](t, hardened, "Route53Resolver::FirewallDomainList")
	rules := one[struct {
		FirewallRules []struct {
			Action, FirewallDomainListID string
			Priority                     int
		}
	}](t, hardened, "Route53Resolver::FirewallRuleGroup", "").FirewallRules
	domains := func(i int) []string { return lists[strings.Trim(rules[i].FirewallDomainListID, "${}")].Domains }
	if len(rules) != 2 || rules[0].Action != "ALLOW" || rules[1].Action != "BLOCK" || rules[0].Priority >= rules[1].Priority || !slices.Equal(domains(1), []string{"*"}) {
		t.Fatalf("the rules are %+v", rules)
	}
	if want := []string{"*.amazonaws.com", "*.api.aws", "*.internal", "*.example.org", "suppliers.example.com"}; !slices.Equal(domains(0), want) {
		t.Errorf("it allows %v", domains(0))
	}
}

func TestTheTrailWatchesAllThreeBuckets(t *testing.T) {
	trail := string(hardened.Resources["Trail"].Properties)
	for _, what := range []string{"inbox", "work", "reports"} {
		if !strings.Contains(trail, hardened.object(what+"/")) {
			t.Errorf("the trail leaves out %s: %s", what, trail)
		}
	}
}
