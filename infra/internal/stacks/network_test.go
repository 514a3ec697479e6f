package stacks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/infra/template"
)

type endpoint struct {
	ServiceName, VpcEndpointType string
	RouteTableIDs                []string
	PolicyDocument               template.Policy
}

// s3Endpoint returns the gateway endpoint's id as the template spells it.
func s3Endpoint(t *testing.T, s synthesized) string {
	t.Helper()
	for id, e := range allOrNone[endpoint](t, s, "EC2::VPCEndpoint") {
		if strings.HasSuffix(e.ServiceName, ".s3") {
			return "${" + id + "}"
		}
	}
	return ""
}

type clusterProperties struct {
	ComputeConfig struct {
		Enabled   bool
		NodePools []string
	}
	ResourcesVpcConfig struct{ SubnetIDs, PublicAccessCidrs []string }
}

func routeTables(t *testing.T, s synthesized, subnets []string) (tables []string) {
	t.Helper()
	for _, a := range all[struct{ SubnetID, RouteTableID string }](t, s, "EC2::SubnetRouteTableAssociation") {
		if slices.Contains(subnets, a.SubnetID) {
			tables = append(tables, a.RouteTableID)
		}
	}
	if len(subnets) < 2 || len(tables) != len(subnets) {
		t.Fatalf("subnets %v have route tables %v", subnets, tables)
	}
	return tables
}

func routesOf(t *testing.T, s synthesized, subnets []string) (n int) {
	t.Helper()
	tables := routeTables(t, s, subnets)
	for _, route := range all[struct{ RouteTableID string }](t, s, "EC2::Route") {
		if slices.Contains(tables, route.RouteTableID) {
			n++
		}
	}
	return n
}

func TestWorkerSubnetsHaveNoRouteOut(t *testing.T) {
	for _, s := range []synthesized{example, hardened} {
		workers, cluster := strings.Split(s.Outputs[config.OutputWorkerSubnets], ","), one[clusterProperties](t, s, "EKS::Cluster", "")
		if n := routesOf(t, s, workers); n != 0 {
			t.Errorf("the workers' subnets have %d routes", n)
		}
		if routesOf(t, s, one[template.Function](t, s, "Lambda::Function", "launch").VpcConfig.SubnetIDs) == 0 {
			t.Error("control: the launcher's subnets should have a route")
		}
		if !slices.Equal(cluster.ResourcesVpcConfig.SubnetIDs, workers) || !cluster.ComputeConfig.Enabled || len(cluster.ComputeConfig.NodePools) > 0 {
			t.Errorf("nodes could start elsewhere, or without DefaultDeny: %+v", cluster)
		}
		if !slices.Equal(cluster.ResourcesVpcConfig.PublicAccessCidrs, s.cfg.Cluster.Create.APIAccess) {
			t.Errorf("the API server admits %v", cluster.ResourcesVpcConfig.PublicAccessCidrs)
		}
		if got := one[struct{ TrafficType string }](t, s, "EC2::FlowLog", "").TrafficType; got != "ALL" {
			t.Errorf("the flow log records %s", got)
		}
	}
}

func TestEndpointsServeNodesAndNobodyElsesAccount(t *testing.T) {
	var services []string
	for _, e := range all[endpoint](t, example, "EC2::VPCEndpoint") {
		services = append(services, strings.TrimPrefix(e.ServiceName, "com.amazonaws.us-east-1."))
		if e.VpcEndpointType != "Interface" {
			continue
		}
		for account, want := range map[string]bool{example.Account: true, "999999999999": false} {
			if template.Allows(e.PolicyDocument.Statement, request("logs:PutLogEvents", "x", keys{"aws:PrincipalAccount": account})) != want {
				t.Errorf("%s: open to account %s should be %t", e.ServiceName, account, want)
			}
		}
	}
	for _, needed := range []string{"ec2", "ecr.api", "ecr.dkr", "eks", "eks-auth", "logs", "s3", "sts"} {
		if !slices.Contains(services, needed) {
			t.Errorf("there is no endpoint for %s", needed)
		}
	}
}

func TestTheS3EndpointReachesOnlyTheWorkBucketAndImageLayers(t *testing.T) {
	s3 := one[endpoint](t, example, "EC2::VPCEndpoint", "Vpcs3")
	const layer = "arn:aws:s3:::prod-us-east-1-starport-layer-bucket/layer"
	for _, c := range []struct {
		action, resource string
		want             bool
	}{
		{"s3:PutObject", example.object("work/work/p/out/a"), true},
		{"s3:GetObject", layer, true},
		{"s3:PutObject", layer, false},
		{"s3:PutObject", "arn:aws:s3:::someone-elses/a", false},
		{"s3:GetObject", example.object("reports/runs/a"), false},
	} {
		if got := template.Allows(s3.PolicyDocument.Statement, request(c.action, c.resource, nil)); got != c.want {
			t.Errorf("%s %s: %t", c.action, c.resource, got)
		}
	}
	for _, table := range routeTables(t, example, strings.Split(example.Outputs[config.OutputWorkerSubnets], ",")) {
		if !slices.Contains(s3.RouteTableIDs, table) {
			t.Errorf("%s does not lead to S3", table)
		}
	}
}

func TestAnExistingNetworkGainsOnlyTheLaunchersWayIn(t *testing.T) {
	for id, r := range existing.Resources {
		if strings.HasPrefix(r.Type, "AWS::EC2::") && !strings.HasPrefix(r.Type, "AWS::EC2::SecurityGroup") || r.Type == "AWS::EKS::Cluster" {
			t.Errorf("%s is a %s", id, r.Type)
		}
	}
	rule := one[struct {
		GroupID          string
		FromPort, ToPort int
	}](t, existing, "EC2::SecurityGroupIngress", "")
	if rule.GroupID != existing.cfg.Cluster.Existing.SecurityGroup || rule.FromPort != 443 || rule.ToPort != 443 || len(existing.IDs("AWS::EC2::SecurityGroupEgress")) > 0 {
		t.Errorf("the cluster's group changes by more than %+v", rule)
	}
}

func TestTheSubnetsAreInTheZonesThatWereFoundOrNamed(t *testing.T) {
	for s, zones := range map[*synthesized][]string{&reference: reference.zones, &hardened: hardened.cfg.Cluster.Create.Zones} {
		for i, zone := range zones {
			for _, kind := range []string{"workers", "services", "public"} {
				id := fmt.Sprintf("Vpc%sSubnet%d", kind, i+1)
				if got := one[struct{ AvailabilityZone string }](t, *s, "EC2::Subnet", id).AvailabilityZone; got != zone {
					t.Errorf("%s is in %s, not %s", id, got, zone)
				}
			}
		}
	}
}
