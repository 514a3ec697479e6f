// Package finish ends each run on AWS, with its report or with its failure, and announces it.
package finish

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
)

// NoticeSchema names the format of a Notice.
const NoticeSchema = "bidproof/notice/1"

// A Notice is the topic's message. It holds no name or price, since subscribers may be of any tenant.
type Notice struct {
	Schema string        `json:"schema"`
	Tenant run.Tenant    `json:"tenant"`
	Batch  run.ID        `json:"batch_id"`
	RunID  run.ID        `json:"run_id"`
	CaseID string        `json:"case_id"`
	Status award.Status  `json:"status"`
	Error  run.ErrorCode `json:"error_code,omitempty"`
	Dir    string        `json:"dir"`
}

var statusMetrics = map[award.Status]deployment.Metric{
	award.Recommended:     deployment.RunsRecommended,
	award.NeedsReview:     deployment.RunsNeedReview,
	award.NoAward:         deployment.RunsNoAward,
	award.TechnicalRanked: deployment.RunsTechnicalRanked,
	award.Invalid:         deployment.RunsInvalid,
	award.Failed:          deployment.RunsFailed,
}

// A reporter is what the publish and record functions share.
type reporter struct {
	env           pipeline.Env
	work, reports *s3.Store
	topic         *sns.Client
}

func newReporter(env pipeline.Env) reporter {
	return reporter{env, s3.New(env.AWS, env.WorkBucket), s3.New(env.AWS, env.ReportsBucket), sns.NewFromConfig(env.AWS)}
}

func (r reporter) announce(ctx context.Context, s *run.Summary) error {
	notice := Notice{Schema: NoticeSchema, Tenant: s.Tenant, Batch: s.Batch, RunID: s.RunID, CaseID: s.CaseID, Status: s.Status, Dir: s.Dir}
	log := r.env.For(s.Origin, s.RunID).With("case_id", s.CaseID, "status", s.Status)
	if s.Error != nil {
		notice.Error, log = s.Error.Code, log.With("code", s.Error.Code, "cause", s.Error.Message)
	}
	message, _ := json.Marshal(notice) // only strings
	attribute := func(value string) types.MessageAttributeValue {
		return types.MessageAttributeValue{DataType: new("String"), StringValue: &value}
	}
	_, err := r.topic.Publish(ctx, &sns.PublishInput{
		TopicArn: &r.env.Topic, Subject: new(fmt.Sprintf("bidproof run %s: %s", s.RunID, s.Status)), Message: new(string(message)),
		MessageAttributes: map[string]types.MessageAttributeValue{"tenant": attribute(string(s.Tenant)), "status": attribute(string(s.Status))},
	})
	if err != nil {
		return fmt.Errorf("announcing run %s: %w", s.RunID, err)
	}
	r.env.Emit(log, "the run ended", deployment.Metrics{
		statusMetrics[s.Status]: 1, deployment.ModelTokens: int64(s.ModelTokens), deployment.RunDuration: s.Finished.Sub(s.Started).Milliseconds(),
	})
	return nil
}

// list tells `bidproof status` which runs a tabulation became. A batch that is its own only run needs no list.
func (r reporter) list(ctx context.Context, origin run.Origin, listing pipeline.Listing) (err error) {
	if len(listing.Runs) > 1 || listing.Runs[0].RunID != origin.Batch {
		_, _, err = pipeline.Settle(ctx, r.reports, deployment.BatchKey(origin.Tenant, origin.Batch), &listing)
	}
	return err
}
