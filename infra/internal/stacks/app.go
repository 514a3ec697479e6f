// Package stacks is the CDK app: one stack of records that outlive the deployment, and one of the pipeline.
//
// newApp lists the steps, and each has a file. calls.go says what each function may do, and iam.go has the words for it.
package stacks

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/aws-cdk-go/awscdk/v2/cxapi"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// Artifacts are what was built or found out beforehand.
type Artifacts struct {
	// Functions holds <function>/bootstrap for each function, built for linux/arm64.
	Functions string
	// Images are by name, such as "worker".
	Images map[string]string
	// Zones are those of a new VPC. Without them or the file's, the templates show the Region's a and b, which may not exist.
	Zones []string
}

// A pipeline is the main stack while it is being built. Each step may use what earlier ones left here.
type pipeline struct {
	awscdk.Stack
	*records
	cfg       *config.Config
	settings  deployment.Settings
	artifacts Artifacts

	network
	// callers is the security group of whoever calls the supplier API for a run: the gateway, or else the workers.
	callers   awsec2.ISecurityGroup
	queues    map[deployment.Queue]awssqs.Queue
	functions map[deployment.Part]awslambda.Function
	apiARN    string
	// groups has the security group of each function that runs inside the VPC.
	groups map[deployment.Part]awsec2.SecurityGroup
}

// Synthesize writes the cloud assembly to dir. It calls no AWS API, and fails on any finding of cdk-nag.
func Synthesize(cfg *config.Config, artifacts Artifacts, dir string) (err error) {
	defer func() { // the CDK reports its errors by panicking
		if r := recover(); r != nil {
			err = fmt.Errorf("synthesis: %v", r)
		}
	}()
	return findings(newApp(cfg, artifacts, dir).Synth(nil))
}

func newApp(cfg *config.Config, artifacts Artifacts, dir string) awscdk.App {
	context := object{
		"@aws-cdk/core:enablePartitionLiterals":     true,
		"@aws-cdk/core:defaultCrossStackReferences": "strong",
	}
	if n := cfg.Cluster.Create; n != nil {
		if artifacts.Zones == nil {
			artifacts.Zones = n.Zones
		}
		if artifacts.Zones == nil {
			artifacts.Zones = []string{cfg.Region + "a", cfg.Region + "b"}
		}
		context["availability-zones:account="+cfg.Account+":region="+cfg.Region] = artifacts.Zones
	}
	app := awscdk.NewApp(&awscdk.AppProps{Outdir: &dir, Context: &context, AnalyticsReporting: new(false), StackTraces: new(false)})
	awscdk.Aspects_Of(app).Add(cdknag.NewAwsSolutionsChecks(nil), nil)

	p := &pipeline{
		records: newRecords(newStack(app, cfg, cfg.RecordsStack(), "bidproof: published reports and their keys"), cfg),
		Stack:   newStack(app, cfg, cfg.Name, "bidproof: the pipeline"),
		cfg:     cfg, settings: cfg.Settings(), artifacts: artifacts,
		queues:    map[deployment.Queue]awssqs.Queue{},
		functions: map[deployment.Part]awslambda.Function{},
		groups:    map[deployment.Part]awsec2.SecurityGroup{},
	}
	p.settings.Image = p.image(string(deployment.Worker))
	p.settings.SigningKey, p.settings.DecisionKey = *p.signingKey.KeyArn(), *p.decisionKey.KeyArn()

	p.addNetwork()
	p.addBuckets()
	p.addMessaging()
	p.addGateway()
	p.addSupplier()
	p.addWorker()
	p.addFunctions()
	p.addStateMachine()
	p.addAPI()
	p.addTenants()
	p.addAlarms()
	p.addDashboard()
	p.addAnalytics()
	p.addControls()
	return app
}

func newStack(app awscdk.App, cfg *config.Config, name, description string) awscdk.Stack {
	return awscdk.NewStack(app, &name, &awscdk.StackProps{
		Description: &description,
		Env:         &awscdk.Environment{Account: &cfg.Account, Region: &cfg.Region},
		Tags:        &map[string]*string{config.OwnerTag: &cfg.Name},
	})
}

// image returns the pushed image, or a name that nothing can pull where the stack is only synthesized.
func (p *pipeline) image(name string) string {
	if image, ok := p.artifacts.Images[name]; ok {
		return image
	}
	return fmt.Sprintf("%s.dkr.ecr.%s.amazonaws.com/%s:not-pushed", p.cfg.Account, p.cfg.Region, p.cfg.Repository(name))
}

// findings fails on warnings too, since cdk-nag warns where it could not apply a rule.
//
//nolint:staticcheck // The package that replaces these types has no Go binding.
func findings(assembly cxapi.CloudAssembly) error {
	var errs []error
	for _, stack := range *assembly.Stacks() {
		for _, message := range *stack.Messages() {
			if message.Level != cxapi.SynthesisMessageLevel_INFO {
				errs = append(errs, fmt.Errorf("%s: %s", *message.Id, strings.TrimSpace(fmt.Sprint(message.Entry.Data))))
			}
		}
	}
	return errors.Join(errs...)
}
