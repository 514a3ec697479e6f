package rollout

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// A site is what check found out about where the deployment goes.
type site struct {
	// zones are those of a new cluster.
	zones []string
	// gaps are what an existing cluster keeps the deployment from guaranteeing.
	gaps []string
}

// check only reads.
func (r *Rollout) check(ctx context.Context) (s site, err error) {
	caller, err := r.caller(ctx)
	if err != nil {
		return s, err
	}
	main, mainErr := r.ownStack(ctx, r.Config.Name)
	_, recordsErr := r.ownStack(ctx, r.Config.RecordsStack())
	errs := []error{mainErr, recordsErr}
	for _, kind := range r.imageKinds() {
		_, err := r.ownRepository(ctx, kind.name)
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return s, err
	}
	if r.Config.Cluster.Existing != nil {
		s.gaps, err = r.checkExisting(ctx)
	} else if err = r.checkNew(ctx, caller, main != nil); err == nil {
		s.zones, err = r.zones(ctx, main)
	}
	_, detectorErr := r.ownDetector(ctx)
	return s, errors.Join(err, r.checkConcurrency(ctx), detectorErr)
}

func (r *Rollout) checkNew(ctx context.Context, caller string, deployed bool) error {
	if !slices.ContainsFunc(r.Config.Cluster.Create.Admins, func(admin string) bool { return samePrincipal(admin, caller) }) {
		return fmt.Errorf("you are %s, who could not reach the new cluster; add that role or user to cluster.create.admins", caller)
	}
	switch _, err := r.describeCluster(ctx); {
	case is(err, "ResourceNotFoundException"):
		return nil
	case err == nil && !deployed:
		return fmt.Errorf("cluster %s exists already; choose another name, or describe it under cluster.existing", r.Config.Name)
	default:
		return err
	}
}

// caller returns the operator's ARN, which must be in the configured account.
func (r *Rollout) caller(ctx context.Context) (string, error) {
	identity, err := sts.NewFromConfig(r.AWS).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", fmt.Errorf("sign in to AWS account %s first: %w", r.Config.Account, err)
	}
	if account := aws.ToString(identity.Account); account != r.Config.Account {
		return "", fmt.Errorf("your credentials are for account %s, but %s names %s", account, r.ConfigFile, r.Config.Account)
	}
	return aws.ToString(identity.Arn), nil
}

// samePrincipal allows for a session's ARN, which leaves out its role's path.
func samePrincipal(principal, caller string) bool {
	account, _, isRole := strings.Cut(strings.TrimPrefix(principal, "arn:aws:iam::"), ":role/")
	return principal == caller || isRole && strings.HasPrefix(caller, "arn:aws:sts::"+account+":assumed-role/"+path.Base(principal)+"/")
}

func (r *Rollout) describeCluster(ctx context.Context) (*ekstypes.Cluster, error) {
	name := r.Config.Settings().Cluster
	out, err := eks.NewFromConfig(r.AWS).DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if err != nil {
		return nil, fmt.Errorf("cluster %s in %s: %w", name, r.Config.Region, err)
	}
	return out.Cluster, nil
}

func (r *Rollout) checkExisting(ctx context.Context) ([]string, error) {
	k, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(mismatches(r.Config, k.described), r.checkKubernetes(ctx, k)); err != nil {
		return nil, err
	}
	return gaps(r.Config.Cluster.Existing), nil
}

func autoMode(c *ekstypes.Cluster) bool {
	return c.ComputeConfig != nil && aws.ToBool(c.ComputeConfig.Enabled)
}

// mismatches holds what EKS says of an existing cluster against the file and against what the pipeline needs.
func mismatches(cfg *config.Config, c *ekstypes.Cluster) error {
	want, vpc := cfg.Cluster.Existing, c.ResourcesVpcConfig
	if vpc == nil {
		vpc = &ekstypes.VpcConfigResponse{}
	}
	version, vpcID, group := aws.ToString(c.Version), aws.ToString(vpc.VpcId), aws.ToString(vpc.ClusterSecurityGroupId)
	var errs []error
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{c.Status != ekstypes.ClusterStatusActive, "is " + string(c.Status) + "; wait until it is ACTIVE"},
		{!want.NoVM && !config.SandboxVersion(version), "runs Kubernetes " + version + "; isolated-sandbox needs 1.36 or later"},
		{vpcID != want.VPC, "is in " + vpcID + "; correct cluster.existing.vpc"},
		{group != want.SecurityGroup, "has the cluster security group " + group + "; correct cluster.existing.security_group"},
		{c.AccessConfig == nil || c.AccessConfig.AuthenticationMode == ekstypes.AuthenticationModeConfigMap,
			"takes no access entries; set its authentication mode to API_AND_CONFIG_MAP or API"},
		{c.KubernetesNetworkConfig != nil && c.KubernetesNetworkConfig.IpFamily == ekstypes.IpFamilyIpv6,
			"uses IPv6, and the network policies are written for IPv4; use another cluster"},
		{!vpc.EndpointPrivateAccess && !slices.Contains(vpc.PublicAccessCidrs, "0.0.0.0/0"),
			"cannot be reached from its own VPC; turn on its private endpoint"},
		{cfg.SupplierAPI == config.ReferenceSupplier && !autoMode(c),
			"is not in Auto Mode, which the reference supplier API's load balancer needs; set supplier_api to none or to a URL"},
	} {
		if rule.broken {
			errs = append(errs, fmt.Errorf("cluster %s %s", want.Name, rule.message))
		}
	}
	return errors.Join(errs...)
}

var (
	runtimeClasses = schema.GroupVersionResource{Group: "node.k8s.io", Version: "v1", Resource: "runtimeclasses"}
	daemonSets     = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "daemonsets"}
)

// checkKubernetes asks the API server for what the pods need, and whether the deployment's names are free.
func (r *Rollout) checkKubernetes(ctx context.Context, k *cluster) error {
	name := r.Config.Cluster.Existing.Name
	if admin, err := k.isAdmin(ctx); err != nil {
		return fmt.Errorf("cluster %s cannot be used from here; check your access entry and the route to its API server: %w", name, err)
	} else if !admin {
		return fmt.Errorf("you are not an administrator of cluster %s; ask for AmazonEKSClusterAdminPolicy", name)
	}
	var errs []error
	need := func(resource schema.GroupVersionResource, namespace, object, remedy string) {
		_, err := k.Resource(resource).Namespace(namespace).Get(ctx, object, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			err = fmt.Errorf("cluster %s has no %s; %s", name, object, remedy)
		}
		errs = append(errs, err)
	}
	need(runtimeClasses, "", deployment.RuntimeClass, "use Auto Mode, or add nodes with the Nitro Sandbox runtime and its RuntimeClass")
	if !autoMode(k.described) {
		need(daemonSets, "kube-system", "eks-pod-identity-agent", "install that EKS add-on")
	}
	objects, err := r.manifests(k, nil, nil)
	for _, object := range objects {
		if object.GetNamespace() == "" {
			errs = append(errs, r.checkFree(ctx, k, object))
		}
	}
	return errors.Join(append(errs, err)...)
}

// gaps are the controls that belong to the cluster and its VPC, which deploy changes only where it made them.
func gaps(cluster *config.ExistingCluster) []string {
	all := []string{
		"that workers have no route to the internet, or round the gateway: that is up to the nodes' subnets",
		"VPC flow logs, and endpoint policies that keep workers to this account and its work bucket",
		"that the default-deny NetworkPolicy is enforced from a pod's first packet: Auto Mode needs " +
			"enable-network-policy-controller in the ConfigMap amazon-vpc-cni, and networkPolicy: DefaultDeny in the NodeClass",
		"that workers cannot send data out in DNS queries",
	}
	if cluster.S3Endpoint == "" {
		all = append(all, "that a worker's stolen credentials are useless outside the VPC: set cluster.existing.s3_endpoint")
	}
	if cluster.NoVM {
		all = append(all, "a VM around the worker, which is a privileged pod: no_vm is set, and every report will say so")
	}
	return all
}
