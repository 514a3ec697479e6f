package stacks

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

// ownTenant is the tenant of whichever role or session a statement is applied to.
const ownTenant run.Tenant = "${aws:PrincipalTag/" + deployment.TenantTag + "}"

// addTenants tags each role with its tenant. No trust policy here allows sts:TagSession, so a caller cannot replace the tag.
func (p *pipeline) addTenants() {
	for _, name := range p.cfg.TenantNames() {
		var trusted awsiam.IPrincipal = awsiam.NewAccountPrincipal(p.cfg.Account)
		if submitters := p.cfg.Tenants[name].Submitters; len(submitters) > 0 {
			var principals []awsiam.IPrincipal
			for _, arn := range submitters {
				principals = append(principals, awsiam.NewArnPrincipal(&arn))
			}
			trusted = awsiam.NewCompositePrincipal(principals...)
		}
		ownLog := p.inTable("dynamodb:Query", deployment.TenantPartition+string(ownTenant))
		role := p.role("tenant-"+string(name), trusted, append(p.submitterCalls(), ownLog...)...)
		awscdk.Tags_Of(role).Add(new(deployment.TenantTag), new(string(name)), nil)
		if !p.settings.APITokens {
			p.letInvoke(role)
		}
	}
}

// submitterCalls are the same for every tenant: the role's tag picks the folders.
func (p *pipeline) submitterCalls() []statement {
	const tenant = string(ownTenant)
	const own = "/" + tenant + "/*"
	inbox, work, reports := bucket(p.settings.InboxBucket), bucket(p.settings.WorkBucket), bucket(p.settings.ReportsBucket)
	results := []string{"runs" + own, "failures" + own, "sources" + own, "decided" + own, deployment.BatchesDir + own, ownTenant.SummaryDir() + "/*", ownTenant.PurchasesDir() + "/*"}
	return []statement{
		inbox.allow("s3:GetObject s3:PutObject", deployment.CasesDir+own, deployment.TabulationsDir+own),
		work.allow("s3:GetObject", deployment.AdmissionsDir+own), work.list(deployment.AdmissionsDir + own),
		// A draft is no record. Each of its keys has one version, and deleting that leaves no trace of a sealed price.
		work.allow("s3:GetObject s3:PutObject s3:DeleteObject s3:DeleteObjectVersion", ownTenant.DraftsDir()+"/*"), work.list(ownTenant.DraftsDir() + "/*"),
		reports.allow("s3:GetObject", results...), reports.list(results...),
		allow("kms:GetPublicKey", p.settings.SigningKey, p.settings.DecisionKey),
	}
}
