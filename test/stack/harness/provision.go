//go:build stack

package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/bidproof/bidproof/infra/template"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// provision makes the template's resources through the SDK, since moto's CloudFormation drops
// versioning, notifications and more. Each type is one line here, after those that it refers to.
func (s *Stack) provision() error {
	err := s.take(
		each(s, "AWS::KMS::Key", s.createKey),
		func() (err error) { s.roles, err = s.Template.Roles(); return err },
		each(s, "AWS::S3::BucketPolicy", s.noteDenials),
		each(s, "AWS::S3::Bucket", s.createBucket),
		s.createQueues,
		each(s, "AWS::SNS::Topic", s.createTopic),
		each(s, "AWS::ElasticLoadBalancingV2::LoadBalancer", func(id string, _ struct{}) error { s.fill(id+".DNSName", gatewayHost); return nil }),
		each(s, "AWS::Lambda::Function", s.createFunction),
		each(s, "AWS::StepFunctions::StateMachine", s.createStateMachine),
		each(s, "AWS::Events::Rule", s.createRule),
		each(s, "AWS::EKS::AccessEntry", func(_ string, e accessEntry) error { s.accessEntries = append(s.accessEntries, e); return nil }),
		each(s, "AWS::EKS::PodIdentityAssociation", func(_ string, a association) error { s.associations = append(s.associations, a); return nil }),
		s.createSecrets,
	)
	admit := s.Settings[deployment.Admit]
	s.Namespace = s.Settings[deployment.Launch].Namespace
	s.Target = deployment.Target{
		Schema: deployment.TargetSchema, Region: s.Template.Region,
		InboxBucket: admit.InboxBucket, WorkBucket: admit.WorkBucket, ReportsBucket: s.Settings[deployment.Publish].ReportsBucket,
	}
	return err
}

// each returns the step that calls create with the properties of every resource of one type.
func each[T any](s *Stack, resourceType string, create func(id string, properties T) error) func() error {
	return func() error {
		all, err := template.All[T](s.Template, resourceType)
		if err != nil {
			return err
		}
		for _, id := range slices.Sorted(maps.Keys(all)) {
			if err := create(id, all[id]); err != nil {
				return fmt.Errorf("%s %s: %w", resourceType, id, err)
			}
		}
		return nil
	}
}

// fill puts a value that only AWS can choose wherever the template refers to it.
func (s *Stack) fill(reference, value string) {
	for id, resource := range s.Template.Resources {
		resource.Properties = bytes.ReplaceAll(resource.Properties, []byte("${"+reference+"}"), []byte(value))
		s.Template.Resources[id] = resource
	}
}

func (s *Stack) createKey(id string, key struct {
	KeySpec  kmstypes.KeySpec
	KeyUsage kmstypes.KeyUsageType
}) error {
	out, err := kms.NewFromConfig(s.Admin).CreateKey(s.ctx, &kms.CreateKeyInput{KeySpec: key.KeySpec, KeyUsage: key.KeyUsage})
	if err == nil {
		s.fill(id+".Arn", *out.KeyMetadata.Arn)
	}
	return err
}

func (s *Stack) noteDenials(_ string, bucket struct{ PolicyDocument template.Policy }) error {
	for _, statement := range bucket.PolicyDocument.Statement {
		if statement.Effect == "Deny" {
			s.denials = append(s.denials, statement)
		}
	}
	return nil
}

type bucket struct {
	BucketName                string
	VersioningConfiguration   s3types.VersioningConfiguration
	NotificationConfiguration struct {
		EventBridgeConfiguration struct{ EventBridgeEnabled bool }
	}
}

// createBucket makes it on both servers. The front chooses between them.
func (s *Stack) createBucket(_ string, b bucket) error {
	var client *s3.Client
	for _, server := range []string{MinIOURL, MotoURL} {
		client = s3.NewFromConfig(s.Admin, func(o *s3.Options) { o.BaseEndpoint = &server })
		_, err := client.CreateBucket(s.ctx, &s3.CreateBucketInput{Bucket: &b.BucketName})
		if err == nil && b.VersioningConfiguration.Status != "" {
			_, err = client.PutBucketVersioning(s.ctx, &s3.PutBucketVersioningInput{Bucket: &b.BucketName, VersioningConfiguration: &b.VersioningConfiguration})
		}
		if err != nil {
			return err
		}
	}
	if !b.NotificationConfiguration.EventBridgeConfiguration.EventBridgeEnabled {
		return nil
	}
	_, err := client.PutBucketNotificationConfiguration(s.ctx, &s3.PutBucketNotificationConfigurationInput{
		Bucket: &b.BucketName, NotificationConfiguration: &s3types.NotificationConfiguration{EventBridgeConfiguration: &s3types.EventBridgeConfiguration{}},
	})
	return err
}

// createQueues makes the dead-letter queues first.
func (s *Stack) createQueues() error {
	pass := func(redriven bool) error {
		return each(s, "AWS::SQS::Queue", func(_ string, q template.Queue) error {
			if (q.RedrivePolicy != nil) != redriven {
				return nil
			}
			redrive, _ := json.Marshal(q.RedrivePolicy)
			attributes := map[string]string{
				"FifoQueue": strconv.FormatBool(q.FifoQueue), "ContentBasedDeduplication": strconv.FormatBool(q.ContentBasedDeduplication),
				"VisibilityTimeout": strconv.Itoa(q.VisibilityTimeout), "MessageRetentionPeriod": strconv.Itoa(q.MessageRetentionPeriod),
				"RedrivePolicy": string(redrive),
			}
			maps.DeleteFunc(attributes, func(_, value string) bool { return value == "false" || value == "0" || value == "null" })
			_, err := sqs.NewFromConfig(s.Admin).CreateQueue(s.ctx, &sqs.CreateQueueInput{QueueName: &q.QueueName, Attributes: attributes})
			return err
		})()
	}
	return errors.Join(pass(false), pass(true))
}

func (s *Stack) createTopic(_ string, topic struct{ TopicName string }) error {
	_, err := sns.NewFromConfig(s.Admin).CreateTopic(s.ctx, &sns.CreateTopicInput{Name: &topic.TopicName})
	return err
}

func (s *Stack) createFunction(_ string, f template.Function) error {
	part := deployment.Part(f.FunctionName[strings.LastIndex(f.FunctionName, "-")+1:])
	as, err := s.Assume(s.ctx, f.Role, nil)
	if err != nil {
		return err
	}
	s.functions[f.FunctionName] = &function{f, part, as, make(chan *instance, 16)}
	s.Settings[part], err = deployment.Load(part, func(name string) string { return f.Environment.Variables[name] })
	return err
}

func (s *Stack) createStateMachine(_ string, m template.StateMachine) error {
	as, err := s.Assume(s.ctx, m.RoleArn, nil)
	if err != nil {
		return err
	}
	s.principals.Store("ak", as) // the access key with which moto's interpreter signs every task
	_, err = sfn.NewFromConfig(s.Admin).CreateStateMachine(s.ctx, &sfn.CreateStateMachineInput{
		Name: &m.StateMachineName, RoleArn: &m.RoleArn, Definition: &m.DefinitionString,
	})
	return err
}

func (s *Stack) createRule(_ string, rule template.Rule) error {
	client := eventbridge.NewFromConfig(s.Admin)
	_, err := client.PutRule(s.ctx, &eventbridge.PutRuleInput{Name: &rule.Name, EventPattern: aws.String(string(rule.EventPattern))})
	if err != nil {
		return err
	}
	in := &eventbridge.PutTargetsInput{Rule: &rule.Name}
	for _, target := range rule.Targets {
		in.Targets = append(in.Targets, eventtypes.Target{Id: &target.ID, Arn: &target.Arn})
	}
	_, err = client.PutTargets(s.ctx, in)
	return err
}

// createSecrets does what is the deploy tool's job: the template holds no secret's value.
func (s *Stack) createSecrets() error {
	for name, key := range map[string]string{
		s.Settings[deployment.Gates].SupplierSecret: SupplierKey, s.Settings[deployment.Correlate].AuditSecret: AuditKey,
		s.Settings[deployment.Launch].TokenSecret(): string(TokenKey),
	} {
		value, _ := json.Marshal(deployment.APISecret{Key: key, CA: string(s.authority.CA)})
		if err := s.createSecret(name, value); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stack) createSecret(name string, value []byte) error {
	_, err := secretsmanager.NewFromConfig(s.Admin).CreateSecret(s.ctx, &secretsmanager.CreateSecretInput{Name: &name, SecretString: aws.String(string(value))})
	return err
}
