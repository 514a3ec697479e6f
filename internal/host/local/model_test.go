package local_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/explain/model/modeltest"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/test/expect"
)

const planted = "ZEBRAFINCH"

// talkative puts its own text in every part of a reply that can hold any, and gives a true answer third.
func talkative(c modeltest.Conversation) modeltest.Reply {
	if c.Evidence == nil {
		return modeltest.Reply{Text: planted, Calls: append(modeltest.ReadEvidence().Calls, modeltest.Call{Name: planted, Arguments: "{}"})}
	}
	answer := modeltest.Answer(c.Evidence)
	switch c.Replies {
	case 1:
		answer = evidence.Answer{
			RecommendedSupplier: new(planted), Awards: map[string]*string{planted: new(planted)},
			Statements: append(answer.Statements, planted), Sources: []string{planted}, Text: planted,
		}
	case 2:
		return modeltest.Reply{Calls: []modeltest.Call{{Name: "submit_recommendation", Arguments: `{"` + planted + `":1}`}}}
	}
	reply := modeltest.Submit(answer)
	reply.Text = planted
	return reply
}

// renamed has each reply name its model and its calls with planted text.
func renamed(h http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		h.ServeHTTP(reply, r)
		body := strings.NewReplacer(`"id":"`, `"id":"`+planted, `"toolUseId":"`, `"toolUseId":"`+planted).Replace(reply.Body.String())
		w.WriteHeader(reply.Code)
		_, _ = io.WriteString(w, strings.Replace(body, "{", `{"model":"`+planted+`",`, 1))
	}
}

func TestNoTextFromAModelIsPublishedOutsideTheEvidence(t *testing.T) {
	for name, value := range map[string]string{"AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test"} {
		t.Setenv(name, value)
	}
	raw := func(response string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			connection, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(connection, response)
			_ = connection.Close()
		}
	}
	const ok = "HTTP/1.0 200 OK\r\n\r\n"
	for _, c := range []struct {
		name, model string
		handler     http.Handler
		// want is who the memo is by, or the code of the failure.
		want string
	}{
		{"accepted", "openai:m", renamed(modeltest.OpenAI(talkative)), "model"},
		{"accepted", "bedrock:m", renamed(modeltest.Bedrock(talkative)), "model"},
		{"a refusal", "openai:m", raw(ok + `{"choices":[{"finish_reason":"ZEBRAFINCH","message":{"refusal":"ZEBRAFINCH"}}]}`), "template"},
		{"a strange stop", "bedrock:m", raw(ok + `{"stopReason":"ZEBRAFINCH"}`), "template"},
		{"an error", "openai:m", raw("HTTP/1.0 400 ZEBRAFINCH\r\n\r\nZEBRAFINCH"), "model_failed"},
		{"an error", "bedrock:m", raw("HTTP/1.0 403 ZEBRAFINCH\r\nX-Amzn-ErrorType: ZEBRAFINCH\r\nX-Amzn-RequestId: ZEBRAFINCH\r\n\r\n" + `{"message":"ZEBRAFINCH"}`), "model_failed"},
	} {
		t.Run(c.name+" from "+c.model, func(t *testing.T) {
			server := httptest.NewServer(c.handler)
			defer server.Close()
			r := localtest.Runner(t, local.Config{Model: c.model, ModelURL: server.URL})
			o := localtest.Run(t, r, localtest.Workstations().Write(t))[0]
			if o.Published() && string(o.Explanation.By) != c.want || !o.Published() && string(o.Error.Code) != c.want {
				t.Fatalf("explanation %+v, error %v; want %s", o.Explanation, o.Error, c.want)
			}
			if line := expect.Must(json.Marshal(o.Line())); bytes.Contains(line, []byte(planted)) {
				t.Errorf("the result is %s", line)
			}
			if found := holding(t, os.DirFS(r.Store.Locate(""))); len(found) != 1 || path.Base(found[0]) != run.EvidenceFile {
				t.Errorf("the model's text is in %q, and belongs in the evidence alone", found)
			}
		})
	}
}

// holding returns the files that hold the planted text, also inside a workbook or a signed payload.
func holding(t *testing.T, files fs.FS) (found []string) {
	t.Helper()
	expect.Must(0, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data := expect.Must(fs.ReadFile(files, name))
		var envelope struct{ Payload string }
		if json.Unmarshal(data, &envelope) == nil {
			data = append(data, expect.Must(base64.StdEncoding.DecodeString(envelope.Payload))...)
		}
		if bytes.Contains(bytes.ToUpper(data), []byte(planted)) {
			found = append(found, name)
		}
		if path.Ext(name) == ".xlsx" {
			found = append(found, holding(t, expect.Must(zip.NewReader(bytes.NewReader(data), int64(len(data)))))...)
		}
		return nil
	}))
	return found
}

func TestNoSealedPriceReachesTheModel(t *testing.T) {
	var told []string
	r := withModel(t, modeltest.OpenAI(func(c modeltest.Conversation) modeltest.Reply {
		told = c.Told
		return modeltest.Truthful(c)
	}))
	dir := localtest.Files{
		"case.yaml": `case_id: sealed
currency: USD
method: {type: weighted, envelopes: 2, price: {weight: 50}, criteria: [{id: q, weight: 50, max: 10, min_score: 4}]}
suppliers: [{id: ash, source: ash.json, scores: {q: 8}}, {id: fir, source: fir.json, scores: {q: 2}}]`,
		"ash.json": `{"terms": {"price": 731.25}}`, "fir.json": `{"terms": {"price": 649.75}}`,
	}.Write(t)
	saw := func(o local.Outcome, status award.Status, passing bool) {
		t.Helper()
		if !o.Published() || o.Status != status || o.Explanation.By != evidence.ByModel {
			t.Fatalf("status %s, explanation %+v, error %v", o.Status, o.Explanation, o.Error)
		}
		if all := strings.Join(told, "\n"); strings.Contains(all, "731.25") != passing || strings.Contains(all, "649.75") {
			t.Errorf("when %s, the model was told: %s", status, all)
		}
	}
	first := localtest.Run(t, r, dir)[0]
	saw(first, award.TechnicalRanked, false)
	technical := expect.Must(audit.Load(t.Context(), audit.Dir{Store: r.Store, Key: first.Tenant.RunDir(first.RunID)}))
	var opened local.Outcome
	expect.Must(0, r.Open(t.Context(), technical, local.Find(dir), func(o local.Outcome) { opened = o }))
	saw(opened, award.Recommended, true)
}
