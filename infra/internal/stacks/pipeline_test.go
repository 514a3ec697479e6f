package stacks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"

	"github.com/bidproof/bidproof/infra/template"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

func TestEachFunctionHasItsSettingsAndARoleOfItsOwn(t *testing.T) {
	for _, s := range each() {
		for _, f := range s.cfg.Settings().Functions() {
			got := one[template.Function](t, s, "Lambda::Function", string(f.Name))
			if _, err := deployment.Load(f.Name, func(name string) string { return got.Environment.Variables[name] }); err != nil {
				t.Errorf("%s would not start: %v", got.FunctionName, err)
			}
			if got.Role != s.cfg.RoleARN(string(f.Name)) || len(s.role(t, string(f.Name)).ManagedPolicyArns) > 0 {
				t.Errorf("%s has role %s, or a policy that was not written for it", got.FunctionName, got.Role)
			}
			if got.Runtime != "provided.al2023" || !slices.Equal(got.Architectures, []string{"arm64"}) {
				t.Errorf("%s runs on %s %v", got.FunctionName, got.Runtime, got.Architectures)
			}
		}
		for id, r := range s.Resources {
			if strings.HasPrefix(r.Type, "Custom::") || r.Type == "AWS::CloudFormation::CustomResource" {
				t.Errorf("%s is a custom resource, which brings a function that nobody reviewed", id)
			}
		}
	}
}

func TestLimitsReachTheQueueAndAdmit(t *testing.T) {
	source := one[template.EventSource](t, hardened, "Lambda::EventSourceMapping", "launch")
	if source.BatchSize != 1 || source.ScalingConfig.MaximumConcurrency != 20 || !strings.HasSuffix(source.EventSourceArn, ".fifo") {
		t.Errorf("the launcher's source is %+v", source)
	}
	env := one[template.Function](t, hardened, "Lambda::Function", "admit").Environment.Variables
	if s, _ := deployment.Load(deployment.Admit, func(name string) string { return env[name] }); s.TenantLimits["acme"] != 2 || s.TenantLimit != 16 {
		t.Errorf("admit's limits are %v and %d", s.TenantLimits, s.TenantLimit)
	}
}

func TestNoMessageIsLostOrStuckInSilence(t *testing.T) {
	type alarm struct {
		AlarmActions []string
		Metrics      []struct {
			MetricStat struct {
				Metric struct{ Dimensions []struct{ Value string } }
			}
		}
	}
	var watched []string
	for id, a := range all[alarm](t, example, "CloudWatch::Alarm") {
		if !slices.Equal(a.AlarmActions, []string{example.cfg.ARN("sns", "bidproof-alarms")}) {
			t.Errorf("%s tells %v", id, a.AlarmActions)
		}
		watched = append(watched, a.Metrics[0].MetricStat.Metric.Dimensions[0].Value)
	}
	queues := map[string]template.Queue{}
	for _, q := range all[template.Queue](t, example, "SQS::Queue") {
		queues[example.cfg.ARN("sqs", q.QueueName)] = q
		if !slices.Contains(watched, q.QueueName) {
			t.Errorf("%s has no alarm", q.QueueName)
		}
		if (q.RedrivePolicy == nil) != strings.Contains(q.QueueName, "-dead") {
			t.Errorf("%s has the dead-letter queue %v", q.QueueName, q.RedrivePolicy)
		}
	}
	for id, source := range all[template.EventSource](t, example, "Lambda::EventSourceMapping") {
		function := one[template.Function](t, example, "Lambda::Function", strings.TrimPrefix(source.FunctionName, "bidproof-"))
		if !slices.Contains(source.FunctionResponseTypes, "ReportBatchItemFailures") {
			t.Errorf("%s would drop a message that failed", id)
		}
		if q := queues[source.EventSourceArn]; q.VisibilityTimeout < 6*function.Timeout || q.RedrivePolicy != nil && q.RedrivePolicy.MaxReceiveCount < 5 {
			t.Errorf("throttling would make dead letters in %s: visibility %d s for a timeout of %d s, and %+v", q.QueueName, q.VisibilityTimeout, function.Timeout, q.RedrivePolicy)
		}
		if source.ScalingConfig.MaximumConcurrency == 0 {
			t.Errorf("a burst through %s could take the account's whole quota", id)
		}
	}
	for id, rule := range all[template.Rule](t, example, "Events::Rule") {
		if target := rule.Targets[0]; target.DeadLetterConfig.Arn != queues[target.Arn].RedrivePolicy.DeadLetterTargetArn {
			t.Errorf("%s drops what it cannot deliver", id)
		}
	}
}

func TestTheLauncherMayShortenItsHoldOnATask(t *testing.T) {
	if !template.Allows(example.role(t, "launch").Statements, request("sqs:ChangeMessageVisibility", example.cfg.ARN("sqs", "bidproof-work.fifo"), nil)) {
		t.Error("the task of a killed launcher would wait for the queue's whole visibility timeout")
	}
}

func TestOnlyItsRuleMaySendToAQueueFromEventBridge(t *testing.T) {
	for _, name := range []string{"intake", "ended"} {
		policy := one[withPolicy](t, example, "SQS::QueuePolicy", name+"Queue").PolicyDocument.Statement
		for rule, want := range map[string]bool{"bidproof-" + name: true, "another": false} {
			send := request("sqs:SendMessage", example.cfg.ARN("sqs", "bidproof-"+name), keys{"aws:SourceArn": example.cfg.ARN("events", "rule/"+rule)})
			if template.Allows(policy, send) != want {
				t.Errorf("rule %s sending to %s should be %t", rule, name, want)
			}
		}
	}
}

func TestCdkNagRanAndAFindingFailsSynthesis(t *testing.T) {
	for _, stack := range []string{hardened.cfg.Name, hardened.cfg.RecordsStack()} {
		report, err := os.ReadFile(filepath.Join(hardened.dir, "AwsSolutions--"+stack+"-NagReport.csv"))
		if err != nil || !strings.Contains(string(report), `"Compliant"`) || strings.Contains(string(report), "Non-Compliant") {
			t.Errorf("%s: %v\n%s", stack, err, report)
		}
	}
	app := awscdk.NewApp(&awscdk.AppProps{Outdir: new(t.TempDir())})
	awscdk.Aspects_Of(app).Add(cdknag.NewAwsSolutionsChecks(nil), nil)
	awssqs.NewQueue(awscdk.NewStack(app, new("careless"), nil), new("NoDeadLetters"), nil)
	if err := findings(app.Synth(nil)); err == nil || !strings.Contains(err.Error(), "AwsSolutions-SQS3") {
		t.Errorf("a queue with no dead-letter queue gave %v", err)
	}
}
