package pipeline_test

import (
	"net/http"
	"testing"

	"github.com/bidproof/bidproof/internal/host/pipeline/decision"
)

func TestADeclarationIsTheAuthenticatedCallersAndReachesTheLists(t *testing.T) {
	c := newRESTCaller(newRig(t))
	c.finish(c.workstations(nil))
	const join = `{"supplier": "Cedar", "same_as": "Harbor"`
	for body, want := range map[string]int{join + `, "by": "Someone else"}`: http.StatusBadRequest, `{}`: http.StatusBadRequest, join + `}`: http.StatusCreated} {
		if response, err := invoke(c.rig, decision.New(c.env), c.event("POST declarations", body)); err != nil || response.StatusCode != want {
			t.Fatalf("%s: %d %s %v", body, response.StatusCode, response.Body, err)
		}
	}
	c.call(http.StatusOK, "GET suppliers", "", `{"name":"Harbor","bids":2,`)
	c.call(http.StatusOK, "GET declarations", "", `"same_as":"Harbor","by":"`)
}
