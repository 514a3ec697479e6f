package stacks

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// scratchLife is longer than the 14 days in which an execution can be redriven.
const scratchLife = 30 * day

// newBucket completes props with what every bucket has. key may be nil.
// CloudFormation cannot delete a bucket that holds anything, so destroy does, once nothing writes to it.
func newBucket(stack awscdk.Stack, cfg *config.Config, what string, key awskms.IKey, props *awss3.BucketProps) awss3.Bucket {
	props.BucketName, props.Versioned, props.EnforceSSL = new(cfg.Bucket(what)), new(true), new(true)
	props.BlockPublicAccess, props.ObjectOwnership = awss3.BlockPublicAccess_BLOCK_ALL(), awss3.ObjectOwnership_BUCKET_OWNER_ENFORCED
	props.Encryption, props.RemovalPolicy = awss3.BucketEncryption_S3_MANAGED, kept
	if key != nil {
		props.Encryption, props.EncryptionKey, props.BucketKeyEnabled = awss3.BucketEncryption_KMS, key, new(true)
	}
	b := awss3.NewBucket(stack, new(what+"Bucket"), props)
	b.AddLifecycleRule(&awss3.LifecycleRule{AbortIncompleteMultipartUploadAfter: duration(day)})
	awscdk.Tags_Of(b).Add(new(config.OwnerTag), &cfg.Name, nil)
	suppress(b, "S1", "Server access logs are best effort. The cloudtrail control records every access to an object instead.")
	return b
}

func (p *pipeline) addBuckets() {
	inbox := newBucket(p.Stack, p.cfg, "inbox", p.dataKey, &awss3.BucketProps{})
	inbox.AddLifecycleRule(&awss3.LifecycleRule{NoncurrentVersionExpiration: duration(scratchLife)})
	// The construct's own setting would add a custom resource.
	inbox.Node().DefaultChild().(awss3.CfnBucket).SetNotificationConfiguration(&awss3.CfnBucket_NotificationConfigurationProperty{
		EventBridgeConfiguration: &awss3.CfnBucket_EventBridgeConfigurationProperty{EventBridgeEnabled: true},
	})

	// Sources never expire: each is written once by its digest, and a new run may rely on an old copy.
	work := newBucket(p.Stack, p.cfg, "work", p.dataKey, &awss3.BucketProps{})
	work.AddLifecycleRule(&awss3.LifecycleRule{Prefix: new(deployment.IndexDir + "/"), NoncurrentVersionExpiration: duration(day)})
	work.AddLifecycleRule(&awss3.LifecycleRule{Prefix: new(deployment.DownloadsDir + "/"), Expiration: duration(day), NoncurrentVersionExpiration: duration(day)})
	for _, dir := range []string{deployment.AdmissionsDir, deployment.AttemptsDir, deployment.VerdictsDir, deployment.PodsDir, queryResultsDir} {
		work.AddLifecycleRule(&awss3.LifecycleRule{
			Prefix: new(dir + "/"), Expiration: duration(scratchLife), NoncurrentVersionExpiration: duration(scratchLife),
		})
	}
}
