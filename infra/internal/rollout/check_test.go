package rollout

import (
	"io"
	"slices"
	"strings"
	"testing"

	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/sandbox/microvm"
)

func load(t *testing.T, file string) *config.Config {
	t.Helper()
	cfg, err := config.Load("../../" + file)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// suitable describes a cluster that fits testdata/existing.yaml.
func suitable() *ekstypes.Cluster {
	return &ekstypes.Cluster{
		Status: ekstypes.ClusterStatusActive, Version: new("1.36"),
		AccessConfig:  &ekstypes.AccessConfigResponse{AuthenticationMode: ekstypes.AuthenticationModeApi},
		ComputeConfig: &ekstypes.ComputeConfigResponse{Enabled: new(true)},
		ResourcesVpcConfig: &ekstypes.VpcConfigResponse{
			VpcId: new("vpc-0123456789abcdef0"), ClusterSecurityGroupId: new("sg-0123456789abcdef0"), EndpointPrivateAccess: true,
		},
		KubernetesNetworkConfig: &ekstypes.KubernetesNetworkConfigResponse{ServiceIpv4Cidr: new("172.20.0.0/16")},
	}
}

func TestAnUnsuitableClusterIsRefusedWithItsRemedy(t *testing.T) {
	cfg := load(t, "testdata/existing.yaml")
	cfg.Cluster.Existing.NoVM, cfg.SupplierAPI = false, config.ReferenceSupplier
	if err := mismatches(cfg, suitable()); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*ekstypes.Cluster){
		"is UPDATING; wait":             func(c *ekstypes.Cluster) { c.Status = ekstypes.ClusterStatusUpdating },
		"runs Kubernetes 1.4;":          func(c *ekstypes.Cluster) { c.Version = new("1.4") },
		"is in vpc-1; correct":          func(c *ekstypes.Cluster) { c.ResourcesVpcConfig.VpcId = new("vpc-1") },
		"security group sg-1; correct":  func(c *ekstypes.Cluster) { c.ResourcesVpcConfig.ClusterSecurityGroupId = new("sg-1") },
		"takes no access entries":       func(c *ekstypes.Cluster) { c.AccessConfig.AuthenticationMode = ekstypes.AuthenticationModeConfigMap },
		"uses IPv6":                     func(c *ekstypes.Cluster) { c.KubernetesNetworkConfig.IpFamily = ekstypes.IpFamilyIpv6 },
		"turn on its private endpoint":  func(c *ekstypes.Cluster) { c.ResourcesVpcConfig.EndpointPrivateAccess = false },
		"is not in Auto Mode, which th": func(c *ekstypes.Cluster) { c.ComputeConfig = nil },
	} {
		c := suitable()
		spoil(c)
		if err := mismatches(cfg, c); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want only %q", err, want)
		}
	}
}

func TestGapsFollowWhatTheFileSaysOfTheCluster(t *testing.T) {
	weak := strings.Join(gaps(&config.ExistingCluster{NoVM: true}), "\n")
	strong := strings.Join(gaps(&config.ExistingCluster{S3Endpoint: "vpce-1"}), "\n")
	for text, always := range map[string]bool{"route to the internet": true, "flow logs": true, "NetworkPolicy": true, "s3_endpoint": false, "no_vm": false} {
		if !strings.Contains(weak, text) || strings.Contains(strong, text) != always {
			t.Errorf("%q in\n%s\n\nand\n%s", text, weak, strong)
		}
	}
}

func TestASessionIsItsRole(t *testing.T) {
	const sso = "arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/Admin"
	for caller, want := range map[string]bool{
		"arn:aws:sts::111122223333:assumed-role/Admin/me":  true,
		"arn:aws:sts::111122223333:assumed-role/Admins/me": false,
		"arn:aws:sts::999999999999:assumed-role/Admin/me":  false,
		"arn:aws:iam::111122223333:user/Admin":             false,
	} {
		if samePrincipal(sso, caller) != want {
			t.Errorf("%s: want %t", caller, want)
		}
	}
}

func TestOnlyANewClusterGetsNodesAndTheyDenyByDefault(t *testing.T) {
	render := func(file string, out outputs) map[string]*unstructured.Unstructured {
		objects, err := (&Rollout{Config: load(t, file)}).manifests(&cluster{described: suitable()}, nil, out)
		if err != nil {
			t.Fatal(err)
		}
		byKind := map[string]*unstructured.Unstructured{}
		for _, object := range objects {
			byKind[object.GetKind()] = object
		}
		return byKind
	}
	made := render("deployment.example.yaml", outputs{
		config.OutputWorkerSubnets: "subnet-1,subnet-2", config.OutputSecurityGroup: "sg-1", config.OutputSupplierTargetGroup: "arn:targets",
	})
	theirs := render("testdata/existing.yaml", nil)
	for kind, wants := range map[string][]string{
		"NodeClass":          {`"networkPolicy":"DefaultDeny"`, `"subnetSelectorTerms":[{"id":"subnet-1"},{"id":"subnet-2"}]`, `"role":"bidproof-node"`},
		"NodePool":           {`"kind":"NodeClass","name":"bidproof"`, `{"key":"kubernetes.io/arch","operator":"In","values":["amd64"]}`},
		"ConfigMap":          {`"enable-network-policy-controller":"true"`},
		"TargetGroupBinding": {`"targetGroupARN":"arn:targets"`, `"namespace":"bidproof-supplier"`},
	} {
		if made[kind] == nil || theirs[kind] != nil {
			t.Fatalf("%s belongs on the new cluster alone", kind)
		}
		text, _ := made[kind].MarshalJSON()
		if slices.ContainsFunc(wants, func(want string) bool { return !strings.Contains(string(text), want) }) {
			t.Errorf("%s lacks one of %v", text, wants)
		}
	}
}

func TestTheDemoFailsIfAnOrdinaryPodPassesForAGuest(t *testing.T) {
	r := &Rollout{Out: io.Discard}
	ordinary := microvm.Readings{Kernel: "Linux version 6.18.56", UptimeSeconds: 40, BlockDevices: []string{"vda"}, Product: "m7i.xlarge"}
	if err := r.compare("node", run.Evidence{}, ordinary); err != nil {
		t.Error(err)
	}
	ordinary.Product = "m7i.enclave"
	if err := r.compare("node", run.Evidence{}, ordinary); err == nil {
		t.Errorf("%s was accepted as a control (%v)", ordinary, ordinary.Prove())
	}
}
