package rollout

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

// checkConcurrency demands room for each other function while every launcher is busy, as one is for the whole of its Job.
func (r *Rollout) checkConcurrency(ctx context.Context) error {
	out, err := lambda.NewFromConfig(r.AWS).GetAccountSettings(ctx, &lambda.GetAccountSettingsInput{})
	if err != nil {
		return fmt.Errorf("reading the account's Lambda quota: %w", err)
	}
	free, others := int(aws.ToInt32(out.AccountLimit.UnreservedConcurrentExecutions)), len(r.Config.Settings().Functions())-1
	if free >= r.Config.MaxJobs+others {
		return nil
	}
	var meanwhile string
	if free-others >= deployment.LeastJobs {
		meanwhile = fmt.Sprintf("\nor set max_jobs, and any tenant's limit, to at most %d", free-others)
	}
	return fmt.Errorf("this account may run %d unreserved Lambda functions at once in %s, and max_jobs: %d needs %d. Ask for more with\n"+
		"  aws service-quotas request-service-quota-increase --region %[2]s --service-code lambda --quota-code L-B99A9384 --desired-value %[5]d%[6]s",
		free, r.Config.Region, r.Config.MaxJobs, r.Config.MaxJobs+others, int(out.AccountLimit.ConcurrentExecutions)+usualQuota+r.Config.MaxJobs, meanwhile)
}

// usualQuota is Lambda's default. Service Quotas takes no request for less, even from a new account that has less.
const usualQuota = 1000
