//go:build stack

package stack_test

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bidproof/bidproof/infra/template"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/record/store/storetest"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// onMinIO opens a bucket on the server that enforces policy, which has a copy of the inbox too.
func onMinIO(cfg aws.Config, bucket string) *s3.Store {
	cfg.BaseEndpoint = new(harness.MinIOURL)
	return s3.New(cfg, bucket)
}

func TestTheS3StoreConforms(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T) store.Store {
		s := onMinIO(stack.Admin, strings.ToLower(rand.Text()))
		harness.Must(s.Client.CreateBucket(t.Context(), &awss3.CreateBucketInput{Bucket: &s.Bucket}))(t)
		return s
	})
}

func TestATenantReachesOnlyItsOwnObjects(t *testing.T) {
	t.Parallel()
	globex, target := stack.Config(stack.Submitter(t, "globex")), stack.Target
	const id = "00000000000000000000"
	// One name starts with the other, so that a policy that lacks its slash shows.
	for _, owner := range []run.Tenant{"globex", "globex-east"} {
		for _, place := range []struct {
			bucket, dir       string
			read, list, write bool
		}{
			{target.InboxBucket, path.Join(deployment.CasesDir, string(owner)), true, false, true},
			{target.InboxBucket, path.Join(deployment.TabulationsDir, string(owner)), true, false, true},
			{target.WorkBucket, path.Dir(deployment.AdmissionKey(owner, id)), true, true, false},
			{target.WorkBucket, path.Dir(owner.SourceKey(id)), false, false, false},
			{target.ReportsBucket, owner.RunDir(id), true, true, false},
			{target.ReportsBucket, owner.FailureDir(id), true, true, false},
			{target.ReportsBucket, owner.SummaryDir(), true, true, false},
			{target.ReportsBucket, path.Dir(deployment.BatchKey(owner, id)), true, true, false},
		} {
			key, as := place.dir+"/old", onMinIO(globex, place.bucket).Client
			harness.Check(t, onMinIO(stack.Admin, place.bucket).Create(t.Context(), key, []byte("x")))
			check := func(verb string, allowed bool, err error) {
				if allowed = allowed && owner == "globex"; allowed && err != nil || !allowed && !s3.Denied(err) {
					t.Errorf("globex tried to %s in %s/%s: got %v, want allowed = %v", verb, place.bucket, place.dir, err, allowed)
				}
			}
			_, err := as.GetObject(t.Context(), &awss3.GetObjectInput{Bucket: &place.bucket, Key: &key})
			check("read", place.read, err)
			_, err = as.ListObjectsV2(t.Context(), &awss3.ListObjectsV2Input{Bucket: &place.bucket, Prefix: new(place.dir + "/")})
			check("list", place.list, err)
			_, err = as.PutObject(t.Context(), &awss3.PutObjectInput{Bucket: &place.bucket, Key: new(place.dir + "/new"), Body: strings.NewReader("x")})
			check("write", place.write, err)
			_, err = as.DeleteObject(t.Context(), &awss3.DeleteObjectInput{Bucket: &place.bucket, Key: &key})
			check("delete", false, err)
		}
	}
}

// TestMain audits the calls of all the tests. This one shows that the audit hears from every
// function, and that it would miss any grant that a function has used.
func TestEachFunctionsPolicyAllowsWhatItCalled(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "audited")
	killWorkers(t, n, 2)
	n.Outcome(n.Drop("fails")).Failed(t, run.Infrastructure, "")
	o := n.Outcome(n.Drop("publishes")).Recommends(t, "northstar")
	decide(t, o)
	readThroughTheAPI(t, o)
	handOver(t, o)
	harness.Check(t, stack.Audit())

	for part := range stack.Settings {
		role := stack.Role(part)
		used := map[string]*harness.Call{}
		for _, c := range stack.Calls(func(c *harness.Call) bool { return c.By == role }) {
			used[c.Action] = c
		}
		if len(used) == 0 {
			t.Errorf("%s made no call", part)
		}
		for action, c := range used {
			poorer := *role
			poorer.Statements = slices.DeleteFunc(slices.Clone(role.Statements), func(s template.Statement) bool { return slices.Contains(s.Action, action) })
			if harness.Permit(&poorer, c) == nil {
				t.Errorf("%s could call %s with no statement that names it", part, action)
			}
		}
	}
}

// decide accepts a recommendation, with the event that API Gateway sends for a caller whom it has authenticated.
func decide(t *testing.T, o *harness.Outcome) {
	request := events.APIGatewayProxyRequest{
		PathParameters: map[string]string{"tenant": string(o.Tenant), "run": string(o.RunID)},
		Body:           `{"awards": ["northstar"], "reason": "as recommended"}`,
	}
	request.RequestContext.Identity.UserArn = "arn:aws:iam::123456789012:user/buyer"
	reply, _ := stack.Invoke(t.Context(), stack.Role(deployment.Decide).Name, harness.Must(json.Marshal(request))(t))
	if got := harness.Decode[events.APIGatewayProxyResponse](t, reply); got.StatusCode != http.StatusCreated {
		t.Errorf("decide answered %s", reply)
	}
}

// readThroughTheAPI shows that a tenant's session may list and verify its run, and finds the decision.
func readThroughTheAPI(t *testing.T, o *harness.Outcome) {
	for resource, want := range map[string]string{"/tenants/{tenant}/runs": `"decision":"accepts"`, "/tenants/{tenant}/runs/{run}": `"verified":true`} {
		request := events.APIGatewayProxyRequest{
			HTTPMethod: http.MethodGet, Resource: resource, PathParameters: map[string]string{"tenant": string(o.Tenant), "run": string(o.RunID)},
		}
		request.RequestContext.Identity.UserArn = "arn:aws:iam::123456789012:user/buyer"
		reply, _ := stack.Invoke(t.Context(), stack.Role(deployment.API).Name, harness.Must(json.Marshal(request))(t))
		if got := harness.Decode[events.APIGatewayProxyResponse](t, reply); !strings.Contains(got.Body, want) {
			t.Errorf("%s answered %s", resource, reply)
		}
	}
}
