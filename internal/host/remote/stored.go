package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// A Run is a report in a deployment's bucket.
type Run struct {
	client *Client
	id     run.ID
}

// IsURL reports whether a RUN_DIR argument is for Open.
func IsURL(dir string) bool { return strings.HasPrefix(dir, "s3://") }

var runURL = regexp.MustCompile(`^s3://[^/]+/runs/([^/]+)/([^/]+)/?$`)

// Open returns the run at a URL that `bidproof status` printed, in the deployment that the usual places name.
func Open(ctx context.Context, url string) (*Run, error) {
	parts := append(runURL.FindStringSubmatch(url), "", "", "")
	tenant, tenantErr := run.ParseTenant(parts[1])
	id, idErr := run.ParseID(parts[2])
	if tenantErr != nil || idErr != nil {
		return nil, run.Errorf(run.InvalidInput, "%s is not a published run; give s3://BUCKET/runs/TENANT/RUN, as `bidproof status` prints it", url)
	}
	client, err := Connect(ctx, "", tenant)
	if err != nil {
		return nil, err
	}
	if client.reports.Locate(tenant.RunDir(id)) != strings.TrimSuffix(url, "/") {
		return nil, run.Errorf(run.InvalidInput, "%s is not in %s; set %s to the file of its deployment", url, client.reports.Locate(""), deployment.TargetVariable)
	}
	return &Run{client, id}, nil
}

// Run returns one of the tenant's reports. It makes no call.
func (c *Client) Run(id run.ID) *Run { return &Run{c, id} }

// Dir returns the run's folder, for reading.
func (r *Run) Dir() audit.Dir {
	return audit.Dir{Store: r.client.reports, Key: r.client.tenant.RunDir(r.id)}
}

// ID returns the run's id.
func (r *Run) ID() run.ID { return r.id }

// Client returns the client that the run was opened with.
func (r *Run) Client() *Client { return r.client }

// Decide has the deployment sign a decision in the name of this user's AWS identity.
func (r *Run) Decide(ctx context.Context, choice audit.Choice) (*audit.Decision, error) {
	return post[audit.Decision](ctx, r, deployment.DecideRoute, choice.By, choice)
}

// Answer has the deployment make the run again, with answers in the name of this user's AWS identity. It returns the batch's id.
func (r *Run) Answer(ctx context.Context, reply audit.Reply) (run.ID, error) {
	started, err := post[run.Origin](ctx, r, deployment.AnswerRoute, reply.By, reply)
	if err != nil {
		return "", err
	}
	return started.Batch, nil
}

// Declare has the deployment keep a declaration in the name of this user's AWS identity.
func (c *Client) Declare(ctx context.Context, d run.Declaration) (*run.Declaration, error) {
	return post[run.Declaration](ctx, c.Run(""), deployment.DeclareRoute, d.By, d)
}

func post[Out, In any](ctx context.Context, r *Run, route, by string, in In) (*Out, error) {
	if by != "" {
		return nil, run.Errorf(run.InvalidInput, "a deployment names who decides or answers by their AWS identity; give no name (`--by`)")
	}
	body, _ := json.Marshal(in) // only plain values
	response, err := r.call(ctx, route, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated && response.StatusCode != http.StatusAccepted {
		return nil, refusal(response)
	}
	out := new(Out)
	return out, json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(out)
}

const maxAnswer = 1 << 20

// call sends one request about the run to the deployment's API, as this user's AWS identity.
func (r *Run) call(ctx context.Context, route string, body []byte) (*http.Response, error) {
	c := r.client
	if c.target.APIURL == "" {
		return nil, run.Errorf(run.InvalidInput, "the deployment's file names no API; have it deployed again (`make deploy`)")
	}
	method, route, _ := strings.Cut(strings.NewReplacer("{tenant}", string(c.tenant), "{run}", string(r.id)).Replace(route), " ")
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.target.APIURL, "/")+route, bytes.NewReader(body))
	credentials, credentialsErr := c.aws.Credentials.Retrieve(ctx)
	if err := errors.Join(err, credentialsErr); err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if err := v4.NewSigner().SignHTTP(ctx, credentials, request, store.Digest(body), "execute-api", c.aws.Region, time.Now()); err != nil {
		return nil, err
	}
	// One round trip: a retry could decide twice, and a redirect would carry the session's token elsewhere.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil && method != http.MethodGet {
		err = fmt.Errorf("no answer came, so look at the run to see whether this was recorded (`bidproof verify`): %w", err)
	}
	return response, err
}

// refusal gives the error that the same refusal would be on one machine.
func refusal(response *http.Response) error {
	var said struct {
		Message string `json:"message"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(&said) // the status says enough
	switch response.StatusCode {
	case http.StatusConflict:
		for _, cause := range []error{audit.ErrReplaced, audit.ErrUnsettled, audit.ErrUnverified} {
			if rest, found := strings.CutPrefix(said.Message, cause.Error()); found {
				return fmt.Errorf("%w%w", cause, run.Errorf(run.InvalidInput, "%s", rest))
			}
		}
		return audit.ErrOvertaken
	case http.StatusBadRequest, http.StatusNotFound:
		return run.Errorf(run.InvalidInput, "%s", said.Message)
	}
	return fmt.Errorf("the deployment answered %s: %s", response.Status, said.Message)
}
