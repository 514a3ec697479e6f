package pipeline_test

import (
	"strings"
	"testing"

	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/test/expect"
)

const passingPrice, failingPrice = "186400", "128357"

func twoEnvelopes() localtest.Files {
	return localtest.Files{
		"case.yaml": `case_id: rfp-001
currency: USD
method: {type: weighted, envelopes: 2, price: {weight: 40}, criteria: [{id: quality, weight: 60, max: 10, min_score: 6}]}
panel: [kim, lou]
score_sheets: [panel.csv]
suppliers: [{id: northstar, technical: plan.txt, source: northstar.json}, {id: harbor, source: harbor.json}]
`,
		"panel.csv": "Supplier,kim,lou\nnorthstar,8,7\nharbor,4,5\n", "plan.txt": "Our plan",
		"northstar.json": `{"terms": {"price": ` + passingPrice + `}}`, "harbor.json": `{"terms": {"price": ` + failingPrice + `}}`,
	}
}

// showing names each bucket that holds a price, and the log if it does.
func (r *rig) showing(price string) string {
	var places []string
	for _, bucket := range []*s3.Store{r.inbox, r.work, r.reports} {
		for _, object := range expect.Must(bucket.Client.ListObjectsV2(r.Context(), &awss3.ListObjectsV2Input{Bucket: &bucket.Bucket})).Contents {
			if expect.Shows(expect.Must(bucket.Read(r.Context(), s3.Query{Key: *object.Key})).Data, price) {
				places = append(places, bucket.Bucket)
				break
			}
		}
	}
	if expect.Shows(r.log.Bytes(), price) {
		places = append(places, "log")
	}
	return strings.Join(places, " ")
}

func TestOnlyThePricesOfBidsThatPassedReachABucket(t *testing.T) {
	r := newRig(t)
	first := r.finish(r.cases(r.submit(twoEnvelopes(), "case.yaml", run.Options{}), nil)[0])
	if places := r.showing(passingPrice) + r.showing(failingPrice); first.Status != award.TechnicalRanked || places != "" {
		t.Fatalf("%+v, with a price in %q", first, places)
	}

	// The pipeline checks for itself what `bidproof open` checks before it sends anything.
	changed := twoEnvelopes()
	changed["panel.csv"] += "Agreed.\n"
	for name, content := range changed {
		if name != "case.yaml" && !strings.HasSuffix(name, ".json") {
			r.drop("cases/acme/by-hand/"+name, content)
		}
	}
	const key = "cases/acme/by-hand/case.yaml"
	version := expect.Must(r.inbox.Upload(t.Context(), key, []byte(changed["case.yaml"]), map[string]string{deployment.OpensMetadata: string(first.RunID)}))
	if admitted := r.admit(execution(deployment.Upload{Key: key, Version: version})); admitted.Rejection == nil || !strings.Contains(admitted.Rejection.Error.Message, "panel.csv has changed") {
		t.Errorf("changed marks: %s", encode(admitted))
	}

	r.pod = "forger"
	forged := r.finish(r.cases(r.submit(twoEnvelopes(), "case.yaml", run.Options{Opens: first.RunID}), func(c *run.Claim) string {
		c.Facts.Readings[1].ScoreSheet.Scores[0].Mark = new(money.FromInt(10))
		c.Comparison = expect.Must(compare.Bids(*c.Facts))
		return encode(c)
	})[0])
	r.wantStatus(forged.RunID, "the marks are not those that run "+string(first.RunID))

	second := r.finish(r.later(r.submit(twoEnvelopes(), "case.yaml", run.Options{Opens: first.RunID}))[0])
	if v := r.verify(second.RunID, r.env.SigningKey); v.Comparison.Total.String() != passingPrice+".00" || v.Admission.Opening.Run != first.RunID {
		t.Errorf("%+v", v.Summary)
	}
	if passing, failing := r.showing(passingPrice), r.showing(failingPrice); passing != "inbox work reports" || failing != "" {
		t.Errorf("the passing price is in %q, and the failing one in %q", passing, failing)
	}
}
