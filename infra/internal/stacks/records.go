package stacks

import (
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

// kept survives the deletion of its stack, but does not block a second try after a first deployment fails.
const kept = awscdk.RemovalPolicy_RETAIN_ON_UPDATE_OR_DELETE

// decisions are the only keys that Decide may write, and that Publish may not. A * would cross folders, and so
// also match a buyer's source in a folder of that name.
const decisions = "runs/*/????????????????????/" + run.DecisionsDir + "/*.json"

// records are what destroy leaves in place, and what the next deployment of the same name takes up again.
// Their policies name roles in conditions, not as principals, so that they hold before and after the roles exist.
type records struct {
	signingKey, decisionKey awskms.Key
	// dataKey is nil unless the customer_key control is on.
	dataKey awskms.IKey
}

func newRecords(stack awscdk.Stack, cfg *config.Config) *records {
	r := &records{
		signingKey:  newSigningKey(stack, cfg, "reports", deployment.Publish),
		decisionKey: newSigningKey(stack, cfg, "decisions", deployment.Decide),
	}
	output(stack, config.OutputSigningKey, r.signingKey.KeyArn())
	output(stack, config.OutputDecisionKey, r.decisionKey.KeyArn())
	if cfg.Controls.CustomerKey {
		r.dataKey = newDataKey(stack, cfg)
		output(stack, config.OutputDataKey, r.dataKey.KeyArn())
	}
	r.addReports(stack, cfg)
	if cfg.Controls.CloudTrail {
		addTrail(stack, cfg)
	}
	return r
}

// newSigningKey makes a key that only one function can sign with, whatever IAM allows others.
func newSigningKey(stack awscdk.Stack, cfg *config.Config, what string, signer deployment.Part) awskms.Key {
	key := awskms.NewKey(stack, new(what+"Key"), &awskms.KeyProps{
		Alias: new(cfg.Named(what)), Description: new("Signs the " + what + " of " + cfg.Name),
		KeySpec: awskms.KeySpec_ECC_NIST_P256, KeyUsage: awskms.KeyUsage_SIGN_VERIFY, RemovalPolicy: kept,
	})
	key.AddToResourcePolicy(deny("kms:Sign", "*").when("ArnNotEquals", "aws:PrincipalArn", cfg.RoleARN(string(signer))).to(anyone()), nil)
	return key
}

func (r *records) addReports(stack awscdk.Stack, cfg *config.Config) {
	props := &awss3.BucketProps{}
	if days := cfg.Controls.ObjectLockDays; days > 0 {
		props.ObjectLockDefaultRetention = awss3.ObjectLockRetention_Compliance(duration(time.Duration(days) * day))
	}
	made, reports := newBucket(stack, cfg, "reports", r.dataKey, props), bucket(cfg.Bucket("reports"))
	only := func(keys string, writers ...deployment.Part) statement {
		var roles []string
		for _, writer := range writers {
			roles = append(roles, cfg.RoleARN(string(writer)))
		}
		return deny("s3:PutObject", reports.objects(keys)...).when("ArnNotEquals", "aws:PrincipalArn", roles...)
	}
	for _, s := range []statement{
		only("*", deployment.Publish, deployment.Record, deployment.Decide),
		only("runs/*", deployment.Publish, deployment.Decide),
		deny("s3:PutObject", reports.objects("*")...).when("Null", "s3:if-none-match", "true"),
		// If-None-Match succeeds over a delete marker, so a delete would allow an overwrite.
		deny("s3:DeleteObject s3:DeleteObjectVersion", reports.objects("*")...),
	} {
		made.AddToResourcePolicy(s.to(anyone()))
	}
}
