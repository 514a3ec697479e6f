package stacks

import (
	"slices"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

// calls lists what each function's own code may do. Whoever writes a key also reads it,
// to tell its own retry from a conflict. Nobody deletes.
func (p *pipeline) calls() map[deployment.Part][]statement {
	const (
		get, put, getPut = "s3:GetObject", "s3:PutObject", "s3:GetObject s3:PutObject"
		getPinned        = "s3:GetObject s3:GetObjectVersion"

		cases, tabulations, answers = deployment.CasesDir + "/*", deployment.TabulationsDir + "/*", deployment.AnswersDir + "/*"

		admissions, attempts, sources = deployment.AdmissionsDir + "/*", deployment.AttemptsDir + "/*", "sources/*"
		correlated                    = deployment.VerdictsDir + "/" + string(deployment.Correlate) + "/*"
		gated                         = deployment.VerdictsDir + "/" + string(deployment.Gates) + "/*"
		pods                          = deployment.PodsDir + "/*"

		runs, failures, summaries, batches = "runs/*", "failures/*", "summaries/*", deployment.BatchesDir + "/*"
		purchases, memory                  = "purchases/*", "memory/*"
	)
	s, anyPod := p.settings, deployment.PodUID("*")
	inbox, work, reports := bucket(s.InboxBucket), bucket(s.WorkBucket), bucket(s.ReportsBucket)
	readClaims := []statement{work.allow(get, admissions, attempts), work.allow(getPinned, anyPod.Out()+"/*")}

	return map[deployment.Part][]statement{
		deployment.Intake: {allow("states:StartExecution", s.StateMachine)},
		deployment.Admit: {
			inbox.allow(getPinned, cases, tabulations, answers), inbox.list(cases, tabulations),
			work.allow(getPut, sources, admissions), work.list(sources, admissions),
			reports.allow(get, runs, summaries, memory), reports.list(runs, summaries, purchases, memory, "decided/*"),
			allow("kms:GetPublicKey", s.SigningKey, s.DecisionKey),
		},
		deployment.Launch: append(p.mintTokens(),
			allow("states:SendTaskHeartbeat states:SendTaskSuccess states:SendTaskFailure", s.StateMachine),
			allow("sqs:ChangeMessageVisibility", *p.queues[deployment.WorkQueue].QueueArn()),
			allow("eks:DescribeCluster", p.cfg.ARN("eks", "cluster/"+s.Cluster)),
			work.allow(get, admissions, sources, attempts, pods), work.list(attempts, pods),
			work.allow(put, attempts, anyPod.In()+"/*", anyPod.Neighbour().Out()+"/*"),
		),
		deployment.Correlate: slices.Concat(readClaims, p.readSecret(s.AuditSecret), []statement{work.allow(getPut, correlated)},
			p.inTable("dynamodb:Query", deployment.TenantPartition+"*")),
		deployment.Gates: slices.Concat(readClaims, p.readSecret(s.SupplierSecret), []statement{
			work.allow(get, correlated), work.allow(getPut, gated),
		}),
		deployment.Publish: slices.Concat(readClaims, []statement{
			work.allow(get, sources, gated),
			reports.allow(getPut, runs, failures, summaries, batches, sources, purchases, memory), reports.list(runs, failures, summaries, batches, sources, purchases, memory),
			deny(put, reports.objects(decisions)...),
			allow("kms:Sign kms:GetPublicKey", s.SigningKey), allow("sns:Publish", s.Topic),
		}),
		deployment.Record: {
			allow("states:SendTaskFailure", s.StateMachine), allow("sns:Publish", s.Topic),
			work.allow(get, admissions, attempts), work.list(admissions, attempts),
			reports.allow(get, runs, failures, summaries, batches), reports.list(runs, failures, summaries, batches),
			reports.allow(put, failures, summaries+".failed.json", batches),
		},
		deployment.Decide: {
			reports.allow(get, runs, summaries), reports.list(runs, summaries, purchases, "decided/*"),
			reports.allow(put, decisions), reports.allow(getPut, "decided/*"),
			inbox.allow(getPut, answers), work.allow(getPut, deployment.DownloadsDir+"/*"),
			allow("kms:Sign kms:GetPublicKey", s.DecisionKey), allow("kms:GetPublicKey", s.SigningKey),
		},
		deployment.API:       {allow("sts:AssumeRole sts:TagSession", s.TenantRole), allow("kms:GetPublicKey", s.SigningKey, s.DecisionKey)},
		deployment.Authorize: p.readSecret(s.APITokensSecret()),
	}
}
