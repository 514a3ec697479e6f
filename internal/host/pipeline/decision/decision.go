// Package decision signs a decision, answers, or the list of a pack, for the caller that API Gateway authenticated.
package decision

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"

	"github.com/aws/aws-lambda-go/events"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/attest/kms"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// A Handler serves deployment.DecideRoute, AnswerRoute, DeclareRoute and PackRoute. Which tenants a caller may decide for is for IAM or the authorizer to say.
type Handler struct {
	env            pipeline.Env
	inbox, reports *s3.Store
}

// New returns the decide function.
func New(env pipeline.Env) *Handler {
	return &Handler{env, s3.New(env.AWS, env.InboxBucket), s3.New(env.AWS, env.ReportsBucket)}
}

// A call is a request about a run, by someone who may make it.
type call struct {
	request events.APIGatewayProxyRequest
	tenant  run.Tenant
	id      run.ID
	by      string
	log     *slog.Logger
}

func (c call) decode(into any, like string) error {
	body, err := pipeline.BodyOf(c.request)
	if err == nil {
		err = strictjson.Decode(body, into)
	}
	if err != nil {
		return run.Errorf(run.InvalidInput, "the body is not like %s: %v", like, err)
	}
	return nil
}

// Handle takes an audit.Choice, an audit.Reply or a run.Declaration. It refuses with a message, as API Gateway itself does.
func (h *Handler) Handle(ctx context.Context, r events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error) {
	// A route left open by mistake has no identity, and must not decide in nobody's name.
	caller, known := pipeline.CallerOf(r)
	if !known {
		return refuse(http.StatusUnauthorized, "the request was not authenticated")
	}
	tenant, tenantErr := run.ParseTenant(r.PathParameters["tenant"])
	id, idErr := run.ParseID(r.PathParameters["run"])
	route := r.HTTPMethod + " " + r.Resource
	if route == deployment.DeclareRoute { // it names no run
		idErr = nil
	}
	if err := errors.Join(tenantErr, idErr); err != nil {
		return refuse(http.StatusBadRequest, err.Error())
	}
	if caller.Tenant != tenant {
		return refuse(http.StatusNotFound, errNoReport.Error())
	}
	if !caller.MayDecide && route != deployment.PackRoute {
		return refuse(http.StatusForbidden, "your token may not decide; ask for one made with --may-decide")
	}
	serve := h.decide
	switch route {
	case deployment.PackRoute:
		serve = h.pack
	case deployment.AnswerRoute:
		serve = h.answer
	case deployment.DeclareRoute:
		serve = h.declare
	}
	log := h.env.Log.With("tenant", tenant, "run_id", id, "by", caller.Name)
	response, err := serve(ctx, call{r, tenant, id, caller.Name, log})
	switch {
	case err == nil:
		return response, nil
	case errors.Is(err, errNoReport):
		return refuse(http.StatusNotFound, err.Error())
	case errors.Is(err, audit.ErrOvertaken), errors.Is(err, audit.ErrReplaced), errors.Is(err, audit.ErrUnsettled):
		return refuse(http.StatusConflict, err.Error())
	case run.AsError(run.Infrastructure, err).Code == run.InvalidInput:
		return refuse(http.StatusBadRequest, err.Error())
	}
	log.Error("nothing was signed", "route", route, "error", err)
	return refuse(http.StatusInternalServerError, "the run could not be verified, or this not stored; the decide function's log says why")
}

var errNoReport = errors.New("this tenant has no report with that id")

func (h *Handler) decide(ctx context.Context, c call) (none events.APIGatewayProxyResponse, err error) {
	var choice audit.Choice
	if err := c.decode(&choice, `{"awards": ["ID"], "reason": "TEXT"}`); err != nil {
		return none, err
	}
	choice.By = c.by
	dir, signer, trusted, err := h.open(ctx, c)
	if err != nil {
		return none, err
	}
	decision, err := audit.Decide(ctx, dir, trusted, signer, choice)
	if err != nil {
		return none, err
	}
	h.env.Emit(c.log, "recorded a decision", deployment.Metrics{deployment.Decisions: 1}, "digest", decision.Digest)
	return respond(http.StatusCreated, decision)
}

func (h *Handler) declare(ctx context.Context, c call) (none events.APIGatewayProxyResponse, err error) {
	var d run.Declaration
	if err := c.decode(&d, `{"supplier": "NAME", "same_as": "NAME"} or {"runs": ["ID"], "currency": "EUR"}`); err != nil {
		return none, err
	}
	if d.By != "" {
		return none, run.Errorf(run.InvalidInput, "a declaration carries the name that you signed in with; leave by out")
	}
	d.By = c.by
	kept, err := audit.Declare(ctx, h.reports, c.tenant, d)
	if err != nil {
		return none, err
	}
	return respond(http.StatusCreated, kept)
}

// open returns the run's folder, this function's key, and the keys that the run must verify with.
func (h *Handler) open(ctx context.Context, c call) (audit.Dir, attest.Signer, []attest.PublicKey, error) {
	dir := audit.Dir{Store: h.reports, Key: c.tenant.RunDir(c.id)}
	if _, err := dir.Get(ctx, run.AttestationFile); errors.Is(err, store.ErrNotFound) {
		return dir, nil, nil, errNoReport
	} else if err != nil {
		return dir, nil, nil, err
	}
	own, ownErr := kms.Open(ctx, h.env.AWS, h.env.DecisionKey)
	publisher, publisherErr := kms.Open(ctx, h.env.AWS, h.env.SigningKey)
	if err := errors.Join(ownErr, publisherErr); err != nil {
		return dir, nil, nil, err
	}
	ownKey, ownErr := attest.PublicKeyOf(own.Public())
	publisherKey, publisherErr := attest.PublicKeyOf(publisher.Public())
	return dir, own, []attest.PublicKey{publisherKey, ownKey}, errors.Join(ownErr, publisherErr)
}

func refuse(status int, message string) (events.APIGatewayProxyResponse, error) {
	return respond(status, map[string]string{"message": message})
}

func respond[T any](status int, body T) (events.APIGatewayProxyResponse, error) {
	data, err := json.Marshal(body)
	return events.APIGatewayProxyResponse{StatusCode: status, Headers: map[string]string{"Content-Type": "application/json"}, Body: string(data)}, err
}
