package stacks

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"

	"github.com/bidproof/bidproof/deploy/manifest"
	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// addSupplier makes the supplier API's two secrets, and the way to the reference one from outside the cluster.
func (p *pipeline) addSupplier() {
	if p.cfg.SupplierAPI == config.NoSupplier {
		return
	}
	p.groups[deployment.Correlate] = p.functionGroup(deployment.Correlate)
	reference := p.cfg.SupplierAPI == config.ReferenceSupplier
	p.addSecret("SupplierSecret", p.settings.SupplierSecret, "The key for the supplier API", reference)
	p.addSecret("AuditSecret", p.settings.AuditSecret, "The key for the supplier API's log", reference)
	if reference {
		p.settings.SupplierURL = "https://" + p.addReferenceSupplier()
	} else if port := p.cfg.SupplierPort(); port != 443 {
		p.groups[deployment.Correlate].AddEgressRule(awsec2.Peer_AnyIpv4(), awsec2.Port_Tcp(number(port)), new("The supplier API"), nil)
	}
}

// addReferenceSupplier returns the host of the way to its pod, which deploy binds to the target group.
func (p *pipeline) addReferenceSupplier() string {
	group := p.securityGroup("supplier")
	group.Connections().AllowFrom(p.callers, awsec2.Port_HTTPS(), new("Runs"))
	group.Connections().AllowFrom(p.groups[deployment.Correlate], awsec2.Port_HTTPS(), new("Correlate"))
	group.Connections().AllowTo(p.clusterGroup, awsec2.Port_Tcp(number(manifest.SupplierPort)), new("The reference supplier API"))
	b := p.addBalancer("Supplier", group, manifest.SupplierPort, duration(0))
	// Auto Mode may register targets only in a group that carries its cluster's name.
	awscdk.Tags_Of(b.targets).Add(new("eks:eks-cluster-name"), &p.settings.Cluster, nil)
	output(p.Stack, config.OutputSupplierHost, b.host)
	output(p.Stack, config.OutputSupplierTargetGroup, b.targets.TargetGroupArn())
	return *b.host
}
