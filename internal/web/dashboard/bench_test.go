package dashboard_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local/served"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/rest"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/test/awstest"
)

// fill spreads n runs over three years, each with four bids from n/20 suppliers, in one of two currencies.
func fill(s *folder.Store, n int) {
	const span = 3 * 365 * 24 * time.Hour
	signer := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	checks, _ := evidence.Profile{}.Checks()
	for i := range n {
		id, started := run.NewID(), time.Now().Add(-span/time.Duration(n)*time.Duration(i+1))
		summary := run.Summary{Origin: run.Origin{Batch: id, Tenant: run.DefaultTenant, Started: started}, Finished: started.Add(time.Second), Budget: new(money.FromInt(2000))}
		summary.Result = run.Result{
			Schema: run.SummarySchema, RunID: id, CaseID: fmt.Sprint("rfp-", i), Status: award.Recommended, Winner: new("0"), Currency: new([]money.Currency{"USD", "EUR"}[i%2]),
		}
		if i%10 == 0 {
			summary.Status, summary.Winner = award.NeedsReview, nil
		}
		for j := range 4 {
			summary.Suppliers = append(summary.Suppliers, award.Standing{
				ID: fmt.Sprint(j), Name: fmt.Sprint("Supplier ", (i+7*j)%(n/20), " Works"), Rank: new(j + 1), Price: new(money.FromInt(int64(1000 + j))),
			})
		}
		line := must(json.Marshal(summary))
		subjects := slices.Repeat([]attest.Subject{attest.SubjectOf(run.SummaryFile, line)}, 12) // as many as a run has
		for key, data := range map[string][]byte{
			summary.Tenant.SummaryKey(id, started, true):          line,
			summary.Tenant.RunDir(id) + "/" + run.AttestationFile: must(attest.Sign(signer, subjects, run.Attested{RunID: id, Checks: checks})),
		} {
			must(0, os.MkdirAll(filepath.Dir(s.Locate(key)), 0o700))
			must(0, os.WriteFile(s.Locate(key), data, 0o400))
		}
	}
}

// asBucket gives a folder's snapshot the identity of the bucket's.
type asBucket struct{ *folder.Store }

func (asBucket) Locate(key string) string { return "s3://reports/" + key }

// startFunction times a new API function's first answer, from a snapshot in S3 on loopback.
// The bucket gets only the summaries that such a start may list, and one of each other day.
func startFunction(b *testing.B, s *folder.Store, snapshot []byte, runs int) time.Duration {
	ctx, tenant, fake := b.Context(), run.DefaultTenant, awstest.New(b, "work", "reports")
	fake.Always("AssumeRole", awstest.OK("<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>a</AccessKeyId><SecretAccessKey>s</SecretAccessKey>"+
		"<SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>"))
	must(0, s3.New(fake.Config, "work").Create(ctx, deployment.IndexKey(tenant), snapshot))
	reports, recent, day := s3.New(fake.Config, "reports"), tenant.SummaryKey("", time.Now().AddDate(0, 0, -10), true), ""
	for _, key := range must(s.List(ctx, tenant.SummaryDir())) {
		if key > recent || path.Dir(key) != day {
			must(0, reports.Create(ctx, key, must(s.Get(ctx, key))))
		}
		day = path.Dir(key)
	}
	env := pipeline.Env{AWS: fake.Config, Log: slog.New(slog.DiscardHandler)}
	env.WorkBucket, env.ReportsBucket, env.TenantRole = "work", "reports", "arn:aws:iam::111122223333:role/api-tenant"
	event := events.APIGatewayProxyRequest{HTTPMethod: http.MethodGet, Resource: "/tenants/{tenant}/totals", PathParameters: map[string]string{"tenant": string(tenant)}}
	event.RequestContext.Identity.UserArn = "arn:aws:iam::111122223333:user/buyer"
	runtime.GC()
	start := time.Now()
	if answer := must(rest.New(env).Handle(ctx, event)); !strings.HasPrefix(answer.Body, fmt.Sprintf(`{"total":{"runs":%d,`, runs)) {
		b.Fatalf("%.200s", answer.Body)
	}
	return time.Since(start)
}

// BenchmarkDashboard reports each page's time at 100,000 runs over its time at 1,000, with the
// looks at the store that it causes, a start from the snapshot over one without, and the start of the API function.
func BenchmarkDashboard(b *testing.B) {
	get := func(h http.Handler, path string) time.Duration {
		r := httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil)
		r.Header.Set("Authorization", "Bearer bench")
		w, start := httptest.NewRecorder(), time.Now()
		if h.ServeHTTP(w, r); w.Code != http.StatusOK {
			b.Fatal(w.Body)
		}
		return time.Since(start)
	}
	var servers [2]http.Handler
	var starts [2]time.Duration
	var function time.Duration
	var snapshot int64
	for i, n := range []int{1000, 100_000} {
		s, cache := must(folder.Open(b.TempDir())), index.File(filepath.Join(b.TempDir(), "index"))
		fill(s, n)
		time.Sleep(2 * time.Second) // until then a folder may still be changing
		for j := range starts {
			backend := &served.Folder{Store: asBucket{s}, Cache: func(run.Tenant) index.Cache { return cache }}
			servers[i] = dashboard.New(dashboard.Config{Owner: dashboard.Owner{Token: "bench"}, Service: &api.Service{Backend: backend, Log: slog.Default()}})
			runtime.GC() // the server before is no part of this start
			starts[j] = get(servers[i], "/runs")
		}
		function, snapshot = startFunction(b, s, must(cache.Load(b.Context())), n), must(os.Stat(string(cache))).Size()
	}
	for _, page := range [][]string{
		{"list", "/runs"}, {"filtered", "/runs?status=needs_review&decided=false"}, {"totals", "/totals"}, {"suppliers", "/suppliers"},
		{"api-list", "/api/tenants/-/runs"}, {"api-totals", "/api/tenants/-/totals"},
		{"search-miss", "/runs?q=nowhere"}, {"search-near-miss", "/runs?q=rfp-1234567"},
		{"search-common", "/runs?q=suppl"}, {"search-name", "/runs?q=Supplier+7"}, {"firm", "/suppliers/firm?name=Supplier+7+Works"},
		{"suppliers-none", "/suppliers?q=supplier+x"}, {"suppliers-one", "/suppliers?q=supplier+49+works"}, {"suppliers-all", "/suppliers?q=works"},
		// The slowest way to a full page is by a name that few firms have. In the smaller store, that name fills one row.
		{"suppliers-page", "/suppliers?q=supplier", "/suppliers?q=supplier+49"}, {"suppliers-row-and-page", "/suppliers?q=supplier+49"},
	} {
		b.Run(page[0], func(b *testing.B) {
			var small, large time.Duration
			for b.Loop() {
				small, large = small+get(servers[0], page[1]), large+get(servers[1], page[len(page)-1])
			}
			b.ReportMetric(float64(large)/float64(small), "100k/1k")
			b.ReportMetric(large.Seconds()*1000/float64(b.N), "ms@100k")
		})
	}
	b.Run("start", func(b *testing.B) {
		b.ReportMetric(starts[1].Seconds()/starts[0].Seconds(), "snapshot/none")
		b.ReportMetric(starts[1].Seconds(), "s@100k")
		b.ReportMetric(function.Seconds(), "function-s@100k")
		b.ReportMetric(float64(snapshot)/1e6, "snapshot-MB")
	})
}
