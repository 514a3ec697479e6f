package worker

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/bidproof/bidproof/internal/explain/model"
	"github.com/bidproof/bidproof/internal/gateway/client"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/stage/work"
)

// viaTimeout allows for the gateway's own reads and writes, on top of the upstream's time.
const viaTimeout = 20 * time.Second

// governed sends every call through the gateway, under the token that the launcher staged.
func (w *Worker) governed(_ context.Context, c *work.Controller, assignment *pipeline.Assignment) (route, error) {
	gateway, err := client.New(w.Gateway, assignment.Gateway)
	if err != nil {
		return route{}, err
	}
	a, bedrock := assignment.Admission, "https://"+deployment.BedrockHost(w.AWS.Region)
	subjects := client.Subjects{
		Batch: a.Batch, Attempt: assignment.Attempt,
		Method: http.MethodPost, Allowed: bedrock + w.ModelPath() + "/converse", Forbidden: bedrock + w.ModelPath() + "/invoke",
	}
	if w.SupplierURL != "" {
		base, caseID := strings.TrimRight(w.SupplierURL, "/"), a.Case.ID
		if a.Bare() {
			caseID = "any"
		}
		subjects.Method, subjects.Allowed, subjects.Forbidden = http.MethodGet, base+supplierapi.SuppliersPath(caseID), base+"/purchase-orders"
		c.Supplier, err = supplierapi.NewClient(supplierapi.Config{URL: base, Key: assignment.Gateway.Token, Via: gateway, Timeout: viaTimeout})
	}
	c.Address, c.Prove = gateway.Address(), func(ctx context.Context) []evidence.Check {
		return append(gateway.Prove(ctx, subjects), w.prove(ctx)...)
	}
	// The SDK must sign with something, and the pod's session token has no business at the gateway.
	nobody := &aws.Config{Region: w.AWS.Region, Credentials: credentials.NewStaticCredentialsProvider("none", "none", "")}
	return route{key: assignment.Gateway.Token, model: model.Config{URL: bedrock, AWS: nobody}, transport: gateway}, err
}
