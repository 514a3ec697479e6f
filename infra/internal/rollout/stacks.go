package rollout

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

const (
	// cdkCLI must read the cloud assembly of the CDK version in go.mod.
	cdkCLI         = "aws-cdk@2.1149.0"
	bootstrapStack = "CDKToolkit"
	assemblyDir    = "build/cdk.out"
)

// outputs are by the names in package config.
type outputs map[string]string

func outputsOf(stacks ...*cfntypes.Stack) outputs {
	all := outputs{}
	for _, stack := range stacks {
		for _, o := range stack.Outputs {
			all[aws.ToString(o.OutputKey)] = aws.ToString(o.OutputValue)
		}
	}
	return all
}

// workerSubnets are in the order of their zones. An existing cluster has none.
func (o outputs) workerSubnets() []string {
	return strings.Fields(strings.ReplaceAll(o[config.OutputWorkerSubnets], ",", " "))
}

// stack returns nil where there is none.
func (r *Rollout) stack(ctx context.Context, name string) (*cfntypes.Stack, error) {
	out, err := cloudformation.NewFromConfig(r.AWS).DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
	if is(err, "ValidationError") && strings.Contains(err.Error(), "does not exist") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &out.Stacks[0], nil
}

// ownStack is stack, with an error for someone else's. One that is in review holds nothing, not even its tags.
func (r *Rollout) ownStack(ctx context.Context, name string) (*cfntypes.Stack, error) {
	stack, err := r.stack(ctx, name)
	if stack == nil || stack.StackStatus == cfntypes.StackStatusReviewInProgress {
		return nil, err
	}
	if !slices.ContainsFunc(stack.Tags, func(t cfntypes.Tag) bool { return r.owns(t.Key, t.Value) }) {
		return nil, r.foreign("stack " + name)
	}
	return stack, nil
}

// stackHolds reports whether the main stack is the deployment's, and made the resource that AWS knows by id.
func (r *Rollout) stackHolds(ctx context.Context, id string) (bool, error) {
	if stack, err := r.ownStack(ctx, r.Config.Name); stack == nil {
		return false, err
	}
	pages := cloudformation.NewListStackResourcesPaginator(cloudformation.NewFromConfig(r.AWS), &cloudformation.ListStackResourcesInput{StackName: &r.Config.Name})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(page.StackResourceSummaries, func(s cfntypes.StackResourceSummary) bool { return aws.ToString(s.PhysicalResourceId) == id }) {
			return true, nil
		}
	}
	return false, nil
}

func (r *Rollout) deployStacks(ctx context.Context, images map[string]string, zones []string) (outputs, error) {
	synth := []string{"run", "./infra/cmd/synth", "-config", r.ConfigFile, "-functions", functionsDir, "-out", assemblyDir}
	for what, reference := range images {
		synth = append(synth, "-image", what+"="+reference)
	}
	for _, zone := range zones {
		synth = append(synth, "-zone", zone)
	}
	if err := r.run(ctx, nil, "go", synth...); err != nil {
		return nil, err
	}
	cdk := func(args ...string) error {
		env := []string{"CDK_DISABLE_CLI_TELEMETRY=true", "AWS_REGION=" + r.Config.Region}
		return r.run(ctx, env, "npx", slices.Concat([]string{"--yes", cdkCLI, "--no-notices", "--no-lookups"}, args)...)
	}
	// An account's own bootstrap stack may be customised, so it is never updated from here.
	bootstrap, err := r.stack(ctx, bootstrapStack)
	if err == nil && bootstrap == nil {
		err = cdk("bootstrap", "aws://"+r.Config.Account+"/"+r.Config.Region)
	}
	if err != nil {
		return nil, err
	}
	if err := cdk("deploy", "--app", assemblyDir, "--all", "--require-approval", "never"); err != nil {
		return nil, err
	}
	main, mainErr := r.stack(ctx, r.Config.Name)
	records, recordsErr := r.stack(ctx, r.Config.RecordsStack())
	if main == nil || records == nil {
		return nil, errors.Join(errors.New("the stacks cannot be found after their deployment"), mainErr, recordsErr)
	}
	return outputsOf(main, records), nil
}

// writeTarget tells the command line where the deployment is, and saves the keys that verify its reports.
func (r *Rollout) writeTarget(ctx context.Context, out outputs) error {
	s, dir := r.Config.Settings(), filepath.Dir(r.TargetFile)
	var table string
	if r.Config.HasGateway() {
		table = s.GatewayTable()
	}
	target, err := json.MarshalIndent(deployment.Target{
		Schema: deployment.TargetSchema, Region: r.Config.Region, APIURL: out[config.OutputAPIURL], GatewayTable: table,
		InboxBucket: s.InboxBucket, WorkBucket: s.WorkBucket, ReportsBucket: s.ReportsBucket,
	}, "", "  ")
	if err := errors.Join(err, os.MkdirAll(dir, 0o700), os.WriteFile(r.TargetFile, append(target, '\n'), 0o644)); err != nil {
		return err
	}
	r.say("`bidproof submit` finds the deployment in %s", r.TargetFile)
	for _, key := range []struct{ what, output string }{{"reports", config.OutputSigningKey}, {"decisions", config.OutputDecisionKey}} {
		file := filepath.Join(dir, r.Config.Named(key.what)+".pem")
		if err := r.savePublicKey(ctx, out[key.output], file); err != nil {
			return fmt.Errorf("saving the public key of the %s: %w", key.what, err)
		}
		r.say("The public key of its %s is in %s", key.what, file)
	}
	return nil
}

// savePublicKey adds to the file, since copies of reports may rest on a key that an earlier deployment left there.
func (r *Rollout) savePublicKey(ctx context.Context, arn, file string) error {
	out, err := kms.NewFromConfig(r.AWS).GetPublicKey(ctx, &kms.GetPublicKeyInput{KeyId: &arn})
	if err != nil {
		return err
	}
	keys, err := attest.ParsePublicKeys(out.PublicKey)
	if err != nil {
		return err
	}
	saved, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if pem := keys[0].PEM(); !bytes.Contains(saved, pem) {
		return os.WriteFile(file, append(saved, pem...), 0o644)
	}
	return nil
}
