// Package rest is the API behind API Gateway, and the authorizer of its bearer tokens.
package rest

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/remote/hosted"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/attest/kms"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

const (
	// budget leaves time, within API Gateway's 29 seconds, to save an index that is only partly built.
	budget = 20 * time.Second
	// maxAnswer is under Lambda's limit of 6 MB.
	maxAnswer = 6_000_000
)

// A Handler serves every route but the decisions, the answers and the packs. Its own role can reach no bucket.
type Handler struct {
	env      pipeline.Env
	routes   http.Handler
	sessions sync.Map
	keys     []attest.PublicKey // a process has one call at a time
}

// New returns the api function.
func New(env pipeline.Env) *Handler {
	h := &Handler{env: env}
	bucket := &hosted.Bucket{
		Target: deployment.Target{InboxBucket: env.InboxBucket, WorkBucket: env.WorkBucket, ReportsBucket: env.ReportsBucket}, AWS: h.as, Trusted: h.trusted,
		Cache: func(t run.Tenant) index.Cache {
			return snapshot{s3.New(h.as(t), env.WorkBucket), deployment.IndexKey(t)}
		},
	}
	h.routes = (&api.Service{Backend: bucket, Log: env.Log, Link: bucket.Link, Handover: h.handover()}).Handler()
	return h
}

// as returns a session whose tag opens only the tenant's own folders. It is renewed before a link signed with it could outlive it.
func (h *Handler) as(tenant run.Tenant) aws.Config {
	role := stscreds.NewAssumeRoleProvider(sts.NewFromConfig(h.env.AWS), h.env.TenantRole, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName, o.Duration = "api-"+string(tenant), time.Hour
		o.Tags = []types.Tag{{Key: new(deployment.TenantTag), Value: new(string(tenant))}}
	})
	session, _ := h.sessions.LoadOrStore(tenant, aws.NewCredentialsCache(role, func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = s3.LinkLife }))
	cfg := h.env.AWS.Copy()
	cfg.Credentials = session.(*aws.CredentialsCache)
	return cfg
}

func (h *Handler) trusted(ctx context.Context) ([]attest.PublicKey, error) {
	for _, id := range []string{h.env.SigningKey, h.env.DecisionKey}[len(h.keys):] {
		key, err := kms.Open(ctx, h.env.AWS, id)
		if err != nil {
			return nil, err
		}
		public, err := attest.PublicKeyOf(key.Public())
		if err != nil {
			return nil, err
		}
		h.keys = append(h.keys, public)
	}
	return h.keys, nil
}

type snapshot struct {
	work *s3.Store
	key  string
}

func (s snapshot) Load(ctx context.Context) ([]byte, error) { return s.work.Get(ctx, s.key) }

func (s snapshot) Save(ctx context.Context, data []byte) error {
	_, err := s.work.Client.PutObject(ctx, &awss3.PutObjectInput{Bucket: &s.work.Bucket, Key: &s.key, Body: bytes.NewReader(data)})
	return err
}

// Handle answers one request of the REST API.
func (h *Handler) Handle(ctx context.Context, event events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	caller, known := pipeline.CallerOf(event)
	w := newRecorder()
	switch r, err := request(api.As(ctx, api.Caller{Name: caller.Name, Tenant: caller.Tenant, MayDecide: caller.MayDecide}), event); {
	case !known:
		(&api.Problem{Status: http.StatusUnauthorized, Message: "the request was not authenticated"}).Send(w)
	case err != nil:
		(&api.Problem{Status: http.StatusBadRequest, Message: "the request's path or body is not well formed"}).Send(w)
	default:
		h.routes.ServeHTTP(w, r)
	}
	if escaped, _ := json.Marshal(w.response().Body); len(escaped) > maxAnswer { // a string always marshals
		w = newRecorder()
		(&api.Problem{Status: http.StatusBadRequest, Message: "the answer is larger than Lambda's 6 MB; narrow it with from and to, or use `bidproof serve`"}).Send(w)
	}
	h.env.Log.Info("answered", "by", caller.Name, "tenant", caller.Tenant, "method", event.HTTPMethod, "path", event.Path, "status", w.status)
	return w.response(), nil
}

// request builds the path from the route that was authorised, so that a custom domain's base path plays no part.
func request(ctx context.Context, event events.APIGatewayProxyRequest) (*http.Request, error) {
	var pairs []string
	for name, value := range event.PathParameters {
		pairs = append(pairs, "{"+name+"}", value, "{"+name+"+}", value)
	}
	route, pathErr := url.PathUnescape(strings.NewReplacer(pairs...).Replace(event.Resource))
	if path.Clean(route) != route {
		return nil, errors.New("the path leaves its route")
	}
	body, bodyErr := pipeline.BodyOf(event)
	address := url.URL{Path: route, RawQuery: url.Values(event.MultiValueQueryStringParameters).Encode()}
	r, err := http.NewRequestWithContext(ctx, event.HTTPMethod, address.String(), bytes.NewReader(body))
	for name, value := range event.Headers {
		if err == nil && strings.EqualFold(name, "Content-Type") {
			r.Header.Set(name, value)
		}
	}
	return r, errors.Join(pathErr, bodyErr, err)
}

type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func newRecorder() *recorder {
	return &recorder{status: http.StatusOK, header: http.Header{"Cache-Control": {"no-store"}, "X-Content-Type-Options": {"nosniff"}}}
}

// response encodes a body that a JSON string would not carry whole.
func (r *recorder) response() events.APIGatewayProxyResponse {
	response := events.APIGatewayProxyResponse{StatusCode: r.status, MultiValueHeaders: r.header, Body: r.String()}
	if !utf8.Valid(r.Bytes()) {
		response.Body, response.IsBase64Encoded = base64.StdEncoding.EncodeToString(r.Bytes()), true
	}
	return response
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
