package pipeline_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/pipeline/decision"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

func TestAnswersAreTheAuthenticatedCallersAndOnlyTheDeploymentSignsThem(t *testing.T) {
	c := newRESTCaller(newRig(t))
	tied := c.finish(c.cases(c.submit(localtest.Files{"bids.csv": "Supplier,Price\nElm,90\nOak,90\n"}, "bids.csv", run.Options{}), nil)[0]).RunID
	c.path["run"] = string(tied)
	answers := fmt.Sprintf(`"answers": [{"question": %q, "answer": "set:oak"}]`, c.verify(tied, c.env.SigningKey).Comparison.Questions[0].ID)
	post := func(want int, body string) (batch run.Origin) {
		t.Helper()
		event := c.event("POST runs/{run}/answers", body)
		response, err := invoke(c.rig, decision.New(c.env), event)
		if err != nil || response.StatusCode != want {
			t.Fatalf("%s: %d %s %v", body, response.StatusCode, response.Body, err)
		}
		c.described.Check(c, event.HTTPMethod, event.Resource, want, http.Header{"Content-Type": {response.Headers["Content-Type"]}}, []byte(response.Body))
		c.must(json.Unmarshal([]byte(response.Body), &batch))
		return batch
	}
	post(http.StatusBadRequest, `{`+answers+`, "by": "Someone else"}`)
	post(http.StatusBadRequest, `{"answers": [{"question": "none", "answer": "as_read"}]}`)
	batch := post(http.StatusAccepted, `{`+answers+`}`).Batch

	keys, err := c.inbox.List(t.Context(), deployment.AnswersDir)
	c.must(err)
	order, err := c.inbox.Read(t.Context(), s3.Query{Key: keys[0]})
	c.must(err)
	for name, content := range map[string]string{"unsigned": `{` + answers + `}`, "moved": string(order.Data)} {
		admitted := c.admit(execution(c.drop(deployment.AnswersKey(tenant, tied, run.NewID()), content)))
		if admitted.Rejection == nil || !strings.Contains(admitted.Rejection.Error.Message, "signed") {
			t.Errorf("%s answers: %s", name, encode(admitted))
		}
	}
	out := c.finish(c.later(execution(deployment.Upload{Key: keys[0], Version: order.Version}))[0])
	given := c.verify(batch, c.env.SigningKey).Facts.Answers
	if out.Status != award.Recommended || len(given) != 1 || given[0].By != c.context.Identity.UserArn {
		t.Errorf("%+v, with the answers %+v", out, given)
	}
	post(http.StatusConflict, `{`+answers+`}`)
}

func TestReadingsAndOptionsTravelThroughTheInbox(t *testing.T) {
	r := newRig(t)
	given := &reading.Reading{Schema: reading.Schema, Layout: "one layout", By: reading.Person}
	files := localtest.Files{
		"bids.csv":  "Supplier,Price\nElm,90\nOak,95\n",
		"case.yaml": "case_id: desks\ntabulation: {source: bids.csv, reading: saved.json}\n", "saved.json": encode(given),
	}
	for name, options := range map[string]run.Options{"bids.csv": {Reading: given, Unread: tender.ListUnread}, "case.yaml": {Unread: tender.ListUnread}} {
		_, a := r.admission(r.submit(files, name, options))
		if encode(a.ReadingOf("bids.csv")) != encode(given) || a.Case.Method.Unread != tender.ListUnread || len(a.Sources()) != 1 {
			t.Errorf("%s: %s", name, encode(a))
		}
	}
}
