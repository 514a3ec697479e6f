package intake_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/intake"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/test/awstest"
)

// deliver returns the indexes of the messages that go back to the queue.
func deliver(t *testing.T, server *awstest.Server, bodies ...string) (failed []string) {
	t.Helper()
	var event events.SQSEvent
	for i, body := range bodies {
		event.Records = append(event.Records, events.SQSMessage{MessageId: fmt.Sprint(i), Body: body})
	}
	response, err := intake.New(pipeline.Env{AWS: server.Config, Log: slog.New(slog.DiscardHandler)}).Handle(t.Context(), event)
	if err != nil {
		t.Fatal(err)
	}
	for _, failure := range response.BatchItemFailures {
		failed = append(failed, failure.ItemIdentifier)
	}
	return failed
}

func TestEveryEventForAnUploadAsksForTheSameExecution(t *testing.T) {
	server := awstest.New(t)
	server.Always("StartExecution", awstest.OK("{}"))
	key := "cases/acme/Büro + Co %20" + strings.Repeat("x", 90) + "/case.yaml"
	deliver(t, server, awstest.ObjectCreated(key, "v1"), awstest.ObjectCreated(key, "v1"), awstest.ObjectCreated(key, "v2"))

	var asked [3]struct{ Name, Input string }
	for i, call := range server.Calls("StartExecution") {
		if err := json.Unmarshal(call.Body, &asked[i]); err != nil {
			t.Fatal(err)
		}
	}
	if asked[0] != asked[1] || asked[0].Name == asked[2].Name || !regexp.MustCompile(`^[0-9A-Za-z_-]{1,80}$`).MatchString(asked[0].Name) {
		t.Errorf("%+v", asked)
	}
	var upload deployment.Upload
	if err := json.Unmarshal([]byte(asked[0].Input), &upload); err != nil || upload != (deployment.Upload{Key: key, Version: "v1"}) {
		t.Errorf("the input is %s (%v)", asked[0].Input, err)
	}
}

func TestOnlyTheMessagesThatFailedGoBack(t *testing.T) {
	server := awstest.New(t)
	server.On("StartExecution", func(call awstest.Call) awstest.Reply {
		if strings.Contains(string(call.Body), "again") {
			return awstest.JSONError("ExecutionAlreadyExists")
		}
		return awstest.JSONError("ExecutionLimitExceeded")
	})
	failed := deliver(t, server,
		awstest.ObjectCreated("cases/acme/again/case.json", "v"),
		awstest.ObjectCreated("tabulations/acme/refused.csv", "v"),
		awstest.ObjectCreated("cases/acme/rfp/proposal.json", "v"),
		awstest.ObjectCreated("tabulations/acme/", "v"),
		awstest.ObjectCreated("cases/acme/again-unversioned/case.json", ""),
		"not an event")
	if diff := cmp.Diff([]string{"1", "4", "5"}, failed); diff != "" {
		t.Error(diff)
	}
}
