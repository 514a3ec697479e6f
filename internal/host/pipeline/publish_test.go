package pipeline_test

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/finish"
	"github.com/bidproof/bidproof/internal/host/pipeline/review"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/test/awstest"
)

func (r *rig) verify(id run.ID, keys ...string) *audit.Verified {
	r.Helper()
	verified, err := audit.Verify(r.Context(), audit.Dir{Store: r.reports, Key: tenant.RunDir(id)}, r.trusted(keys...))
	r.must(err)
	return verified
}

func TestARepeatedPublishKeepsTheReportAndCompletesTheRest(t *testing.T) {
	r := newRig(t)
	in := finish.Input{Case: r.judge(r.workstations(nil))}
	r.wantStatus(in.Batch.Batch, "pending")
	r.aws.Always("PUT /reports/summaries", awstest.S3Error(500, "InternalError"))
	if _, err := invoke(r, finish.NewPublish(r.env), in); err == nil {
		t.Fatal("Publish succeeded without its summary")
	}
	r.aws.Always("PUT /reports/summaries", awstest.Reply{})
	id := r.publish(in).RunID

	summaries, err := r.reports.List(t.Context(), tenant.SummaryDir())
	r.must(err)
	if winner := r.verify(id, r.env.SigningKey).Summary.Winner; *winner != "northstar" || len(summaries) != 1 || len(r.aws.Calls("Sign")) != 1 {
		t.Errorf("%s won, with summaries %q and %d signatures", *winner, summaries, len(r.aws.Calls("Sign")))
	}
	form, err := url.ParseQuery(string(r.aws.Calls("Publish")[0].Body))
	r.must(err)
	want := finish.Notice{Schema: finish.NoticeSchema, Tenant: tenant, Batch: id, RunID: id, CaseID: "rfp-001", Status: "recommended", Dir: "s3://reports/" + tenant.RunDir(id)}
	if form.Get("Message") != encode(want) {
		t.Errorf("the notice is %s", form.Get("Message"))
	}
	r.wantMetric(deployment.RunsRecommended, id)
}

// A redrive may take a case through the gates again.
func TestAHalfWrittenReportIsCompletedAfterTheGatesRunAgain(t *testing.T) {
	r := newRig(t)
	c := r.workstations(nil)
	last := "PUT /reports/" + tenant.RunDir(c.Batch.Batch) + "/" + run.AttestationFile
	r.aws.Always(last, awstest.S3Error(500, "InternalError"))
	if _, err := invoke(r, finish.NewPublish(r.env), finish.Input{Case: r.judge(c)}); err == nil {
		t.Fatal("Publish succeeded without its attestation")
	}
	r.aws.Always(last, awstest.Reply{})
	r.verify(r.finish(c).RunID, r.env.SigningKey)
}

// wantMetric finds a log line that CloudWatch would read as one count, and that names the run.
func (r *rig) wantMetric(metric deployment.Metric, id run.ID) {
	r.Helper()
	for line := range strings.Lines(r.log.String()) {
		var fields map[string]json.RawMessage
		r.must(json.Unmarshal([]byte(line), &fields))
		declared := string(fields["_aws"])
		if string(fields[string(metric)]) == "1" && string(fields["run_id"]) == encode(id) && fields[deployment.MetricDimension] != nil &&
			strings.Contains(declared, `{"Name":"`+string(metric)+`","Unit":"Count"}`) && strings.Contains(declared, `"Dimensions":[["Deployment"]]`) {
			return
		}
	}
	r.Errorf("no line has the metric %s for %s:\n%s", metric, id, &r.log)
}

func TestGatesStopAClaimThatDoesNotHold(t *testing.T) {
	edit := func(change func(*run.Claim)) func(*run.Claim) string {
		return func(c *run.Claim) string { change(c); return encode(c) }
	}
	for want, change := range map[string]func(*run.Claim) string{
		"aws.delete_denied is missing": edit(func(c *run.Claim) {
			c.Evidence.Checks = slices.DeleteFunc(c.Evidence.Checks, func(c evidence.Check) bool { return c.ID == evidence.AWSDeleteDenied })
		}),
		"gates.comparison failed":      edit(func(c *run.Claim) { c.Comparison.Winner = new("harbor") }),
		"another run, case or attempt": edit(func(c *run.Claim) { c.Evidence.Attempt = 2 }),
		"holds one of the run's keys":  edit(func(c *run.Claim) { c.Evidence.Error = run.Errorf(run.RoleFailed, supplierKey) }),
		"not the well-formed claim":    func(*run.Claim) string { return `{"` + supplierKey + `": 1}` },
	} {
		r := newRig(t)
		id := r.finish(r.workstations(change)).RunID
		r.wantStatus(id, want)
		r.wantMetric(deployment.GateRejections, id)
		if len(r.aws.Calls("Sign")) > 0 || strings.Contains(r.log.String(), supplierKey) ||
			slices.ContainsFunc(r.aws.Calls("PUT /reports"), func(c awstest.Call) bool { return strings.Contains(string(c.Body), supplierKey) }) {
			t.Errorf("%s: something was signed, or the key got out", want)
		}
	}
}

func TestADeploymentWithAVMRefusesAPodThatShowsNone(t *testing.T) {
	r := newRig(t)
	c := r.workstations(nil)
	r.env.NoVM = false
	r.wantStatus(r.finish(c).RunID, "guest.proven is missing")
}

func TestWhatThePodWritesAfterItsEndIsNeverRead(t *testing.T) {
	r := newRig(t)
	c := r.judge(r.workstations(nil))
	r.replace(r.work, pipeline.ClaimKey(thePod, c.Batch.Batch), "{}")
	r.wantStatus(r.publish(finish.Input{Case: c}).RunID, "recommended")
}

func TestAClaimIsJudgedOnlyAsThePinnedBytesOfItsOwnRun(t *testing.T) {
	r := newRig(t)
	cases := r.cases(r.submit(tabulation(3), "bids.csv", run.Options{}), nil)
	outcome, err := pipeline.Load[pipeline.Outcome](t.Context(), r.work, cases[0].Outcome)
	r.must(err)
	outcome.Claims[0].SHA256, outcome.Claims[1].Ref = outcome.Claims[2].SHA256, outcome.Claims[2].Ref
	_, changed, err := pipeline.Settle(t.Context(), r.work, "attempts/other", outcome)
	r.must(err)
	for _, c := range cases {
		c.Outcome = changed
		r.finish(c)
	}
	r.wantStatus(cases[0].Batch.Batch, "not the well-formed claim", "is about another run", "c2 recommended")
}

func TestPublishTakesOnlyTheVerdictOfTheGatesOnTheseBytes(t *testing.T) {
	r := newRig(t)
	cases := r.cases(r.submit(tabulation(2), "bids.csv", run.Options{}), nil)
	correlated, err := invoke(r, review.NewCorrelate(r.env), cases[0])
	r.must(err)
	anotherCase, otherBytes := r.judge(cases[1]), r.judge(cases[0])
	anotherCase.Index = 0
	outcome, err := pipeline.Load[pipeline.Outcome](t.Context(), r.work, otherBytes.Outcome)
	r.must(err)
	outcome.Claims[0].Ref = outcome.Claims[1].Ref
	_, otherBytes.Outcome, err = pipeline.Settle(t.Context(), r.work, "attempts/other", outcome)
	r.must(err)

	for name, c := range map[string]pipeline.Case{"none": cases[0], "correlate's": correlated, "another case's": anotherCase, "on other bytes": otherBytes} {
		if _, err := invoke(r, finish.NewPublish(r.env), finish.Input{Case: c}); err == nil || len(r.aws.Calls("PUT /reports")) > 0 {
			t.Errorf("the verdict %s: %v", name, err)
		}
	}
}

func TestASignatureThatDoesNotVerifyIsNotPublished(t *testing.T) {
	r := newRig(t)
	c := r.judge(r.workstations(nil))
	r.aws.Always("Sign", awstest.OK(`{"Signature": "AAAA"}`))
	if _, err := invoke(r, finish.NewPublish(r.env), finish.Input{Case: c}); err == nil {
		t.Error("Publish succeeded")
	}
	r.wantStatus(c.Batch.Batch, "pending")
}
