package stacks

import (
	"slices"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2/awseksv2"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// addWorker gives the pod its identity: one role, which a session tag narrows to that pod's own folder.
// A pod without the tag matches no key.
func (p *pipeline) addWorker() {
	work, own := bucket(p.settings.WorkBucket), deployment.PodUID("${aws:PrincipalTag/kubernetes-pod-uid}")
	statements := []statement{
		work.allow("s3:GetObject", own.In()+"/*"),
		work.allow("s3:GetObject s3:PutObject", own.Out()+"/*"),
	}
	if p.s3Endpoint != "" {
		statements = append(statements, deny("s3:*", "*").when("StringNotEquals", "aws:SourceVpce", p.s3Endpoint))
	}
	pods := service("pods.eks").WithConditions(&object{"StringEquals": object{
		"aws:RequestTag/eks-cluster-arn":            p.cfg.ARN("eks", "cluster/"+p.settings.Cluster),
		"aws:RequestTag/kubernetes-namespace":       p.settings.Namespace,
		"aws:RequestTag/kubernetes-service-account": deployment.ServiceAccount,
	}}).WithSessionTags()
	role := p.role(string(deployment.Worker), pods, slices.Concat(statements, p.access())...)
	awseksv2.NewCfnPodIdentityAssociation(p.Stack, new("WorkerIdentity"), &awseksv2.CfnPodIdentityAssociationProps{
		ClusterName: p.clusterName, Namespace: &p.settings.Namespace, ServiceAccount: new(deployment.ServiceAccount), RoleArn: role.RoleArn(),
	})
}

// access denies the pod all that the gateway holds, whatever another policy may come to allow.
// Without a gateway, the pod itself reads the supplier key and calls the model.
func (p *pipeline) access() []statement {
	if p.cfg.HasGateway() {
		return []statement{deny("bedrock:* secretsmanager:* dynamodb:* sts:AssumeRole", "*")}
	}
	return slices.Concat(p.readSecret(p.settings.SupplierSecret), p.invokeModel())
}

// invokeModel allows Converse on the configured model, and on no other.
func (p *pipeline) invokeModel() []statement {
	if !p.settings.HasModel() {
		return nil
	}
	arn, behind := modelARNs(p.cfg, strings.TrimPrefix(p.settings.Model, "bedrock:"))
	statements := []statement{allow("bedrock:InvokeModel", arn, p.cfg.ARN("bedrock", "project/default"))}
	if behind != "" {
		statements = append(statements, allow("bedrock:InvokeModel", behind).when("StringEquals", "bedrock:InferenceProfileArn", arn).
			because("AWS chooses the Regions behind an inference profile. The condition allows the model only through that profile."))
	}
	return statements
}

// modelARNs returns the ARN of a model or profile, and for a profile the models that it may route to.
// The * for a Region also matches the empty one that a global profile uses.
func modelARNs(cfg *config.Config, id string) (arn, behind string) {
	const anywhere = "arn:aws:bedrock:*::foundation-model/"
	arn = id
	if geography, _, _ := strings.Cut(id, "."); slices.Contains([]string{"us", "eu", "apac", "au", "ca", "in", "jp", "global"}, geography) {
		arn = cfg.ARN("bedrock", "inference-profile/"+id)
	} else if !strings.HasPrefix(id, "arn:") {
		return "arn:aws:bedrock:" + cfg.Region + "::foundation-model/" + id, ""
	}
	if _, profile, ok := strings.Cut(arn, ":inference-profile/"); ok {
		_, model, _ := strings.Cut(profile, ".")
		return arn, anywhere + model
	}
	if strings.Contains(arn, ":application-inference-profile/") {
		return arn, anywhere + "*"
	}
	return arn, ""
}
