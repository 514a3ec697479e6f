package remote

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

const submissionSchema = "bidproof/submission/1"

// A Submission is a case or a tabulation that is in the inbox.
type Submission struct {
	Schema string `json:"schema"`
	CaseID string `json:"case_id"`
	RunID  run.ID `json:"run_id"`
	Key    string `json:"key"`
}

// Submit admits a file here first, so that an invalid case gives its *run.Error at once and sends nothing.
// It uploads the case last, into a new folder, and no price file that stays sealed.
func (c *Client) Submit(ctx context.Context, folder admit.Folder, file string, options run.Options) (_ *Submission, err error) {
	defer func() { err = c.explain(err) }()
	request := admit.Request{Origin: run.Origin{Tenant: c.tenant, Started: time.Now(), File: file}, Folder: folder}
	if request.Opens = options.Opens; options.Opens != "" {
		dir := c.Run(options.Opens).Dir()
		first, err := audit.Load(ctx, dir)
		if err == nil {
			err = dir.Standing(ctx, &first.Summary)
		}
		if err != nil {
			return nil, err
		}
		request.Ranking = first.Ranking()
	}
	a, err := admit.Admit(ctx, nowhere{}, request)
	if err != nil {
		return nil, err
	}
	read := func(in run.Input) ([]byte, error) {
		data, _, err := folder.Read(ctx, in.Name)
		if err == nil && store.Digest(data) != in.SHA256 {
			return nil, fmt.Errorf("%s changed while it was being sent; submit the case again", in.Name)
		}
		return data, err
	}
	metadata, err := pipeline.Metadata(ctx, c.inbox, c.tenant, options)
	if err != nil {
		return nil, err
	}
	dir := path.Join(string(c.tenant), FolderName(a.Case.ID))
	key := path.Join(deployment.TabulationsDir, dir, file)
	if !a.Bare() {
		key = path.Join(deployment.CasesDir, dir, "case"+strings.ToLower(path.Ext(file)))
		if metadata[deployment.PinsMetadata], err = c.pin(ctx, key, a, read); err != nil {
			return nil, err
		}
	}
	data, err := read(a.Inputs[0])
	if err != nil {
		return nil, err
	}
	version, err := c.inbox.Upload(ctx, key, data, metadata)
	if err != nil {
		return nil, err
	}
	if version == "" {
		return nil, fmt.Errorf("%s keeps no versions, so nothing will run; turn versioning on", c.inbox.Locate(""))
	}
	return &Submission{submissionSchema, a.Case.ID, deployment.Upload{Key: key, Version: version}.Batch(), key}, nil
}

// pin uploads a case's sources and readings, and then their list, whose digest it returns.
func (c *Client) pin(ctx context.Context, caseKey string, a *run.Admission, read func(run.Input) ([]byte, error)) (string, error) {
	for _, in := range a.Inputs[1:] {
		if in.Refused != "" {
			continue
		}
		data, err := read(in)
		if err == nil {
			err = c.inbox.Create(ctx, pipeline.PinnedKey(caseKey, in.SHA256), data)
		}
		if err != nil {
			return "", err
		}
	}
	pins, _ := json.Marshal(pipeline.Pins{Schema: pipeline.PinsSchema, Inputs: a.Inputs, Sealed: a.Sealed, Unlisted: a.Unlisted}) // only strings and numbers
	digest := store.Digest(pins)
	return digest, c.inbox.Create(ctx, pipeline.PinnedKey(caseKey, digest), pins)
}

var notInFolder = regexp.MustCompile(`[^0-9A-Za-z_-]+`)

// FolderName is new each time, and shows the case to whoever browses the inbox or the executions.
func FolderName(caseID string) string {
	return fmt.Sprintf("%.32s-%.10s", notInFolder.ReplaceAllString(caseID, "_"), strings.ToLower(rand.Text()))
}

// nowhere lets admit check a case without keeping it. Admit only ever creates.
type nowhere struct{ store.Store }

func (nowhere) Create(context.Context, string, []byte) error { return nil }
