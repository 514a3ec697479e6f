package pipeline_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/pipeline/decision"
	"github.com/bidproof/bidproof/internal/host/pipeline/rest"
	"github.com/bidproof/bidproof/internal/host/remote/hosted"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/api/apitest"
	"github.com/bidproof/bidproof/internal/web/bearer"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/test/awstest"
)

// A restCaller sends the api function the events that API Gateway would.
type restCaller struct {
	*rig
	handler   *rest.Handler
	described *apitest.Description
	context   events.APIGatewayProxyRequestContext
	path      map[string]string
	query     url.Values
}

func newRESTCaller(r *rig) *restCaller {
	r.env.TenantRole = "arn:aws:iam::111122223333:role/api-tenant"
	r.aws.Always("AssumeRole", awstest.OK("<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>session</AccessKeyId><SecretAccessKey>s</SecretAccessKey>"+
		"<SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>"))
	c := &restCaller{rig: r, handler: rest.New(r.env), described: apitest.Load(r), path: map[string]string{"tenant": string(tenant), "name": "inputs/harbor.json"}}
	c.context.Identity.UserArn = "arn:aws:iam::111122223333:user/buyer"
	return c
}

func (c *restCaller) event(route, body string) events.APIGatewayProxyRequest {
	method, resource, _ := strings.Cut(route, " ")
	return events.APIGatewayProxyRequest{
		HTTPMethod: method, Resource: "/tenants/{tenant}/" + resource, PathParameters: c.path, MultiValueQueryStringParameters: c.query, Body: body, RequestContext: c.context,
	}
}

func (c *restCaller) call(want int, route, body, holding string) events.APIGatewayProxyResponse {
	c.Helper()
	event := c.event(route, body)
	response, err := invoke(c.rig, c.handler, event)
	if err != nil || response.StatusCode != want || !strings.Contains(response.Body, holding) {
		c.Fatalf("%s %v: %d %s %v", route, c.path, response.StatusCode, response.Body, err)
	}
	c.described.Check(c, event.HTTPMethod, event.Resource, want, response.MultiValueHeaders, []byte(response.Body))
	return response
}

func TestAPresignedUploadIsFollowedToItsDecision(t *testing.T) {
	c, files := newRESTCaller(newRig(t)), localtest.Workstations()
	declare := func(name string) string { return fmt.Sprintf(`{"name": %q, "size": %d}`, name, len(files[name])) }
	for _, name := range []string{"../../other/c/x.json", "sub/case.yaml", "/x"} {
		c.call(http.StatusBadRequest, "POST uploads", fmt.Sprintf(`{"case": %s, "proposals": [{"name": %q, "size": 1}]}`, declare("case.yaml"), name), name)
	}
	var tickets struct {
		Key  string
		Puts []struct {
			Name, URL string
			Headers   map[string]string
		}
	}
	body := fmt.Sprintf(`{"case": %s, "proposals": [%s, %s], "currency": "usd"}`, declare("case.yaml"), declare("harbor.json"), declare("northstar.json"))
	c.must(json.Unmarshal([]byte(c.call(http.StatusCreated, "POST uploads", body, "cases/acme/").Body), &tickets))
	c.query = url.Values{"key": {tickets.Key}}
	c.call(http.StatusNotFound, "GET uploads", "", "has not arrived")
	for _, put := range tickets.Puts {
		if !strings.Contains(put.URL, "content-length%3Bhost%3Bif-none-match") || !strings.Contains(put.URL, "Credential=session") || strings.Contains(put.URL, "hecksum") {
			t.Errorf("%s does not bind the size and a new key to the tenant's session", put.URL)
		}
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPut, put.URL, strings.NewReader(files[put.Name]))
		for name, value := range put.Headers {
			request.Header.Set(name, value)
		}
		response, err := http.DefaultClient.Do(request)
		c.must(err)
		c.must(response.Body.Close())
	}
	c.call(http.StatusOK, "GET uploads", "", `"done":false`)
	object, err := c.inbox.Read(t.Context(), s3.Query{Key: tickets.Key})
	c.must(err)
	c.path["run"] = string(c.finish(c.cases(execution(deployment.Upload{Key: tickets.Key, Version: object.Version}), nil)[0]).RunID)
	c.call(http.StatusOK, "GET uploads", "", `"done":true`)

	c.query = nil
	if response, err := invoke(c.rig, decision.New(c.env), c.event("POST runs/{run}/decisions", `{"no_award": true, "reason": "r"}`)); err != nil || response.StatusCode != http.StatusCreated {
		t.Fatal(response, err)
	}
	c.handler = rest.New(c.env) // a cold start
	c.call(http.StatusOK, "GET runs", "", `"decision":"overrides"`)
	c.call(http.StatusOK, "GET runs/{run}", "", `"verified":true`)
	link := c.call(http.StatusSeeOther, "GET runs/{run}/files/{name+}", "", "").MultiValueHeaders["Location"][0]
	response, err := http.Get(link)
	c.must(err)
	defer response.Body.Close()
	if data, _ := io.ReadAll(response.Body); string(data) != files["harbor.json"] || !strings.Contains(link, "response-content-disposition=attachment") {
		t.Errorf("%s gives %s", link, data)
	}
}

func TestEachModeOfTheAPIRefusesAnotherTenantsRun(t *testing.T) {
	c := newRESTCaller(newRig(t))
	id := string(c.finish(c.workstations(nil)).RunID)
	refused := func(paths ...[2]string) {
		t.Helper()
		for _, path := range paths {
			c.path["tenant"], c.path["run"] = path[0], path[1]
			c.call(http.StatusNotFound, "GET runs/{run}", "", "no such")
			c.call(http.StatusNotFound, "GET runs/{run}/files/{name+}", "", "no such")
		}
	}
	// IAM lets rival's role through on rival's paths alone, which the template's tests show.
	refused([2]string{"rival", id}, [2]string{api.Every, id})
	c.path["tenant"], c.path["run"] = "rival", "..%2F..%2Facme%2Fruns%2F"+id
	c.call(http.StatusBadRequest, "GET runs/{run}", "", "not well formed")
	c.query = url.Values{"key": {"cases/acme/c/case.yaml"}}
	c.call(http.StatusNotFound, "GET uploads", "", "no such")
	c.query = nil

	c.aws.Always("GetSecretValue", awstest.OK(encode(map[string]string{
		"SecretString": encode(bearer.Grant{Schema: bearer.Schema, Name: "Rival", Tenant: "rival", SHA256: bearer.Digest("token")}),
	})))
	const stage = "arn:aws:execute-api:us-east-1:111122223333:id/api/"
	authorize := func(header string) (events.IAMPolicyStatement, rest.Permit) {
		permit, err := invoke(c.rig, rest.NewAuthorizer(c.env), events.APIGatewayCustomAuthorizerRequest{AuthorizationToken: header, MethodArn: stage + "GET/tenants/acme/runs"})
		c.must(err)
		return permit.Policy.Statement[0], permit
	}
	for _, wrong := range []string{"", "token", "Bearer other", "Bearer " + bearer.Digest("token")} {
		if statement, _ := authorize(wrong); statement.Effect != "Deny" {
			t.Errorf("%q gets %+v", wrong, statement)
		}
	}
	statement, permit := authorize("Bearer token")
	if strings.NewReplacer(stage, "", "/tenants/rival/", " ").Replace(strings.Join(statement.Resource, ", ")) !=
		"GET/openapi.yaml, GET *, POST uploads, POST purchases, POST runs/*/purchase, POST purchases/*, PUT purchases/*, PATCH purchases/*, DELETE purchases/*" {
		t.Errorf("rival gets %+v", statement)
	}
	c.context = events.APIGatewayProxyRequestContext{}
	c.call(http.StatusUnauthorized, "GET runs", "", "not authenticated")
	c.must(json.Unmarshal([]byte(encode(permit.Caller)), &c.context.Authorizer))
	c.call(http.StatusOK, "GET runs", "", `"runs":[]`)
	refused([2]string{"rival", id}, [2]string{"acme", id})

	if sessions := c.aws.Calls("AssumeRole"); len(sessions) != 1 || !strings.Contains(string(sessions[0].Body), "Tags.member.1.Key=tenant&Tags.member.1.Value=rival") {
		t.Errorf("the function acted in these sessions: %s", sessions)
	}
}

func TestAFormOverABucketGoesThroughTheInbox(t *testing.T) {
	r := newRig(t)
	routes := (&api.Service{Log: r.env.Log, Backend: &hosted.Bucket{
		Target: deployment.Target{InboxBucket: "inbox", ReportsBucket: "reports"},
		AWS:    func(run.Tenant) aws.Config { return r.aws.Config }, Cache: func(run.Tenant) index.Cache { return nil },
	}}).Handler()
	send := func(method, path, body string) (b api.Batch) {
		w, request := httptest.NewRecorder(), httptest.NewRequestWithContext(api.As(t.Context(), api.Caller{Tenant: api.Every}), method, path, strings.NewReader(body))
		request.Header.Set("Content-Type", "multipart/form-data; boundary=x")
		routes.ServeHTTP(w, request)
		r.must(json.Unmarshal(w.Body.Bytes(), &b))
		return b
	}
	const form = "--x\r\nContent-Disposition: form-data; name=case; filename=bids.csv\r\n\r\ncase,supplier,price\nA,Oak,5\nB,Elm,6\n\r\n--x--\r\n"
	batch := "/tenants/acme/batches/" + string(send(http.MethodPost, "/tenants/acme/batches", form).ID)
	keys, err := r.inbox.List(t.Context(), "tabulations/acme")
	r.must(err)
	object, err := r.inbox.Read(t.Context(), s3.Query{Key: keys[0]})
	r.must(err)
	for i, c := range r.cases(execution(deployment.Upload{Key: keys[0], Version: object.Version}), nil) {
		r.finish(c)
		if b := send(http.MethodGet, batch, ""); len(b.Runs) != i+1 || b.Done != (i == 1) {
			t.Errorf("after %d of two contracts: %+v", i+1, b)
		}
	}
	if all := send(http.MethodGet, "/tenants/-/runs?limit=5", ""); len(all.Runs) == 0 || all.Runs[0].Tenant != tenant {
		t.Errorf("the bucket's tenants have %+v", all.Runs)
	}
}
