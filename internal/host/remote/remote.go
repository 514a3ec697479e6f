// Package remote sends cases to a deployed pipeline, follows them, and opens their reports.
package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/bidproof/bidproof/internal/gateway/dynamo"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
)

// A Client acts for one tenant.
type Client struct {
	aws                  aws.Config
	target               deployment.Target
	tenant               run.Tenant
	inbox, work, reports *s3.Store
}

// New returns a client of the target, with the credentials in cfg.
func New(cfg aws.Config, target deployment.Target, tenant run.Tenant) *Client {
	return &Client{cfg, target, tenant, s3.New(cfg, target.InboxBucket), s3.New(cfg, target.WorkBucket), s3.New(cfg, target.ReportsBucket)}
}

// Connect returns a client with this user's AWS credentials. An empty file means the usual places.
func Connect(ctx context.Context, file string, tenant run.Tenant) (*Client, error) {
	t, err := LoadTarget(file)
	if err != nil {
		return nil, err
	}
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(t.Region))
	if err != nil {
		return nil, err
	}
	return New(cfg, t, tenant), nil
}

// LoadTarget reads the file that describes a deployment. An empty file means the usual places.
func LoadTarget(file string) (t deployment.Target, err error) {
	usual, _ := deployment.DefaultTargetPath() // with no home folder it is not found, below
	file = cmp.Or(file, os.Getenv(deployment.TargetVariable), usual)
	data, err := os.ReadFile(file)
	if err != nil {
		return t, run.Errorf(run.InvalidInput, "no deployment is known (%v); set %s to the file that `make deploy` wrote", err, deployment.TargetVariable)
	}
	if json.Unmarshal(data, &t) != nil || t.Schema != deployment.TargetSchema || t.Region == "" || t.InboxBucket == "" || t.WorkBucket == "" || t.ReportsBucket == "" {
		return t, run.Errorf(run.InvalidInput, "%s does not describe a deployment; give the file that `make deploy` wrote", file)
	}
	return t, nil
}

// explain adds the likeliest cause to a denial: a tenant's role is refused every other tenant's keys.
func (c *Client) explain(err error) error {
	if s3.Denied(err) {
		return fmt.Errorf("your AWS credentials do not open tenant %s; name your own (`--tenant`), or use its role: %w", c.tenant, err)
	}
	return err
}

// Reports returns where the tenant's reports are.
func (c *Client) Reports() string { return c.reports.Locate(c.tenant.RunDir("")) }

// Gateway returns the table of the deployment's gateway.
func (c *Client) Gateway() (*dynamo.Table, error) {
	if c.target.GatewayTable == "" {
		return nil, run.Errorf(run.InvalidInput, "this deployment has no gateway")
	}
	return dynamo.New(c.aws, c.target.GatewayTable), nil
}
