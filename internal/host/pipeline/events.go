package pipeline

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/aws/smithy-go"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

// ParseUpload reads EventBridge's "Object Created" event, whose key is not URL-encoded.
func ParseUpload(body string) (upload deployment.Upload, at time.Time, err error) {
	var event struct {
		Type   string    `json:"detail-type"`
		Time   time.Time `json:"time"`
		Detail struct {
			Object struct {
				Key     string `json:"key"`
				Version string `json:"version-id"`
			} `json:"object"`
		} `json:"detail"`
	}
	if json.Unmarshal([]byte(body), &event) != nil || event.Type != "Object Created" {
		return upload, at, errors.New("the message is not an Object Created event")
	}
	return deployment.Upload(event.Detail.Object), event.Time, nil
}

// TokenDead reports whether a callback's error means that nobody waits for that task any more.
func TokenDead(err error) bool {
	api, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains([]string{"TaskTimedOut", "TaskDoesNotExist", "InvalidToken"}, api.ErrorCode())
}
