package pipeline_test

import (
	"context"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/admission"
	"github.com/bidproof/bidproof/internal/host/pipeline/bootstrap"
	"github.com/bidproof/bidproof/internal/host/pipeline/finish"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/test/awstest"
)

const folder = "cases/acme/rfp/"

func TestACaseWaitsForItsProposalsAndThenKeepsThem(t *testing.T) {
	r, files := newRig(t), localtest.Workstations()
	pinned := strings.Replace(files["case.yaml"], "source: harbor.json", "source: harbor.json, sha256: "+store.Digest([]byte(files["harbor.json"])), 1)
	e := execution(r.drop(folder+"case.yaml", pinned))
	r.drop(folder+"case.yaml", "a later version, which is another run's")
	for _, arrival := range [][2]string{{"northstar.json", files["northstar.json"]}, {"harbor.json", "last year's"}, {"harbor.json", files["harbor.json"]}} {
		if admitted := r.admit(e); admitted.Next != pipeline.NextWait || admitted.WaitSeconds < 1 {
			t.Fatalf("before %s: %s", arrival, encode(admitted))
		}
		r.drop(folder+arrival[0], arrival[1])
	}
	first, _ := r.admission(e)
	r.drop(folder+"northstar.json", `{"terms": {"price": 999999, "delivery_days": 28}}`)
	c := r.cases(e, nil)[0]
	if c.Batch.Admission != first.Admission {
		t.Errorf("a repeated Admit gave %v, after %v", c.Batch.Admission, first.Admission)
	}
	r.finish(c)
	r.wantStatus(first.Batch, "rfp-001 recommended")
}

func TestAnInvalidCaseGetsAResult(t *testing.T) {
	for want, start := range map[string]func(*rig) pipeline.Execution{
		"northstar.json does not exist": func(r *rig) pipeline.Execution {
			e := execution(r.drop(folder+"case.yaml", localtest.Workstations()["case.yaml"]))
			e.StartTime = e.StartTime.Add(-r.env.Timers.SourceWait)
			return e
		},
		"rfp invalid case.yaml, line 2":                      func(r *rig) pipeline.Execution { return execution(r.drop(folder+"case.yaml", "case_id: x\nbugdet: 1")) },
		"s3://inbox/cases/acme/rfp/case.json does not exist": func(*rig) pipeline.Execution { return execution(deployment.Upload{Key: folder + "case.json"}) },
		"harbor.json was changed or removed": func(r *rig) pipeline.Execution {
			e := r.submit(localtest.Workstations(), "case.yaml", run.Options{})
			upload, _, _ := e.Origin()
			r.drop(pipeline.PinnedKey(upload.Key, store.Digest([]byte(localtest.Workstations()["harbor.json"]))), "{}")
			return e
		},
	} {
		r := newRig(t)
		admitted := r.admit(start(r))
		if admitted.Next != pipeline.NextReject {
			t.Fatalf("%s: %s", want, encode(admitted))
		}
		r.wantStatus(r.publish(finish.Input{Rejection: admitted.Rejection}).RunID, want)
	}
}

func TestAnUnusableInputIsRejectedUnderTheDefaultTenant(t *testing.T) {
	for _, input := range []string{`{}`, `null`, `[1]`, `{"Comment": "Insert your JSON here"}`, `{"key": "cases/rfp/case.json"}`} {
		rejection := newRig(t).admit(pipeline.Execution{ID: "arn", StartTime: time.Now(), Input: []byte(input)}).Rejection
		if rejection == nil || rejection.Origin.Tenant != run.DefaultTenant || !strings.Contains(rejection.Error.Message, "/NAME/case.yaml") {
			t.Errorf("%s: %s", input, encode(rejection))
		}
	}
}

func TestAFaultOfS3IsANamedErrorAndNotAnInvalidCase(t *testing.T) {
	r := newRig(t)
	e := execution(r.drop(folder+"case.yaml", localtest.Workstations()["case.yaml"]))
	r.aws.Always("GET /inbox/"+folder+"northstar.json", awstest.S3Error(503, "SlowDown"))
	_, err := invoke(r, admission.New(r.env), admission.Input{Execution: e})
	if _, named := err.(bootstrap.InfrastructureError); !named { //nolint:errorlint // Lambda names only the outermost type
		t.Errorf("got %T: %v", err, err)
	}
}

func TestANameThatAPersonUsesAgainIsAnotherRun(t *testing.T) {
	e := pipeline.Execution{ID: "arn:mine", Name: "mine", StartTime: time.Now(), Input: []byte(`{"key": "cases/acme/rfp/case.json", "version": "1"}`)}
	_, first, _ := e.Origin()
	e.StartTime = e.StartTime.AddDate(0, 4, 0)
	if _, second, err := e.Origin(); err != nil || first.Batch == second.Batch {
		t.Errorf("both are %s (%v)", first.Batch, err)
	}
}

func TestASubmittedCaseIsAdmittedAsOnThisMachine(t *testing.T) {
	r, files := newRig(t), localtest.Workstations()
	files["Tender 7.YML"] = strings.Replace(files["case.yaml"], "harbor.json", "bids/case.json", 1)
	files["bids/case.json"], files["private.txt"] = files["harbor.json"], "not for upload"
	options := run.Options{Currency: "EUR", Columns: map[string]string{"supplier": "Büro & Co=1"}}
	_, got := r.admission(r.submit(files, "Tender 7.YML", options))

	want, err := admit.Admit(t.Context(), r.reports, admit.Request{Origin: got.Origin, Folder: admit.Dir(files.Write(t)), Options: options})
	r.must(err)
	for i := range got.Inputs {
		got.Inputs[i].Version = ""
	}
	if diff := cmp.Diff(encode(want), encode(got)); diff != "" || got.File != "Tender 7.YML" || len(got.Unlisted) == 0 {
		t.Error(diff, got.File, got.Unlisted)
	}
	uploads := r.aws.Calls("PUT /inbox")
	for i, call := range uploads {
		starts := deployment.Upload{Key: strings.TrimPrefix(call.Operation, "PUT /inbox/")}.Starts()
		if starts != (i == len(uploads)-1) || strings.Contains(string(call.Body), "not for upload") {
			t.Errorf("upload %d of %d is %s", i+1, len(uploads), path.Base(call.Operation))
		}
	}
}

func TestAPinNamesNothingOutsideItsFolder(t *testing.T) {
	r := newRig(t)
	r.drop("cases/rival/rfp/bid.json", "{}")
	version, err := r.inbox.Upload(t.Context(), folder+"case.yaml", nil, map[string]string{deployment.PinsMetadata: "../../../rival/rfp/bid.json"})
	r.must(err)
	admitted := r.admit(execution(deployment.Upload{Key: folder + "case.yaml", Version: version}))
	if read := r.aws.Calls("GET /inbox/cases/rival"); admitted.Next != pipeline.NextReject || len(read) > 0 {
		t.Errorf("%s, after %s", encode(admitted), read)
	}
}

// A savedOver folder gives one file with other content from its second reading on.
type savedOver struct {
	admit.Folder
	name  string
	reads int
}

func (f *savedOver) Read(ctx context.Context, name string) ([]byte, string, error) {
	data, version, err := f.Folder.Read(ctx, name)
	if name == f.name {
		if f.reads++; f.reads > 1 {
			data = append(data, '\n')
		}
	}
	return data, version, err
}

func TestSubmitStartsNothingIfAFileChangesAfterItsCheck(t *testing.T) {
	for _, name := range []string{"case.yaml", "harbor.json"} {
		r := newRig(t)
		_, err := r.client.Submit(t.Context(), &savedOver{Folder: admit.Dir(localtest.Workstations().Write(t)), name: name}, "case.yaml", run.Options{})
		started := slices.ContainsFunc(r.aws.Calls("PUT /inbox"), func(c awstest.Call) bool { return path.Base(c.Operation) == "case.yaml" })
		if err == nil || !strings.Contains(err.Error(), name+" changed while") || started {
			t.Errorf("%s: %v", name, err)
		}
	}
}
