//go:build stack

package stack_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/stack/harness"
)

func TestAnAnswerThroughTheAPIGivesTheCorrectedRun(t *testing.T) {
	t.Parallel()
	const caller = "arn:aws:iam::123456789012:user/buyer"
	n := stack.Tenant(t, "answers")
	text := []byte(`case_id: rfp-001
currency: USD
requirements: {min_warranty_months: 12}
suppliers:
  - {id: harbor, source: harbor.json}
  - {id: northstar, terms: {price: 950, warranty_months: 24}}
`)
	n.Put("asks", "harbor.json", []byte(`{"terms": {"price": 900}}`))
	asked := n.Outcome(n.Put("asks", "case.yaml", text))
	if len(asked.Questions) != 1 {
		t.Fatalf("the questions are %+v, and the error is %v", asked.Questions, asked.Error)
	}
	post := func(route, body string, want int) string {
		t.Helper()
		request := events.APIGatewayProxyRequest{
			HTTPMethod: http.MethodPost, Resource: route[len("POST "):], Body: body,
			PathParameters: map[string]string{"tenant": string(asked.Tenant), "run": string(asked.RunID)},
		}
		request.RequestContext.Identity.UserArn = caller
		reply, _ := stack.Invoke(t.Context(), stack.Role(deployment.Decide).Name, harness.Must(json.Marshal(request))(t))
		got := harness.Decode[events.APIGatewayProxyResponse](t, reply)
		if got.StatusCode != want {
			t.Fatalf("%s answered %s, want %d", route, reply, want)
		}
		return got.Body
	}
	body := fmt.Sprintf(`{"answers": [{"question": %q, "answer": "set:24"}], "reason": "By phone"}`, asked.Questions[0].ID)
	batch := harness.Decode[run.Origin](t, []byte(post(deployment.AnswerRoute, body, http.StatusAccepted))).Batch

	corrected := n.Result(batch).Recommends(t, "harbor")
	data := harness.Must(os.ReadFile(filepath.Join(corrected.Download(t), run.AdmissionFile)))(t)
	if a := harness.Decode[run.Admission](t, data); len(a.Answers) != 1 || a.Answers[0].By != caller || a.Replaces.Run != asked.RunID {
		t.Errorf("the admission is %s", data)
	}
	post(deployment.AnswerRoute, body, http.StatusConflict)
	post(deployment.DecideRoute, `{"awards": ["northstar"], "reason": "From a form opened earlier"}`, http.StatusConflict)
	n.Outcome(n.Put("asks", "case.yaml", append(text, "description: Changed\n"...))).Recommends(t, "harbor")
}
