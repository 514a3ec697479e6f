//go:build stack

package stack_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bidproof/bidproof/internal/gateway/client"
	"github.com/bidproof/bidproof/internal/gateway/dynamo"
	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/stack/harness"
)

const suppliersPath = "/cases/rfp-001/suppliers"

func supplierURL(path string) string { return stack.Settings[deployment.Gates].SupplierURL + path }

func newGrant(tenant run.Tenant) token.Grant {
	return token.Grant{Tenant: tenant, Batch: run.NewID(), Attempt: 1, Case: "rfp-001", Expires: time.Now().Add(time.Hour), Budget: token.Usage{Requests: 1000, Bytes: 1 << 20}}
}

func clientOf(t *testing.T, g *harness.Gateway, grant token.Grant) *client.Client {
	return harness.Must(client.New(g.Address, harness.Must(stack.Pass(grant))(t)))(t)
}

// call sends a path as it is written. It returns the gateway's own answer, or else the upstream's header and body.
func call(t *testing.T, via *client.Client, grant token.Grant, method, address string) (_ policy.Reason, reply string, _ error) {
	u := harness.Must(url.Parse(address))(t)
	r := harness.Must(http.NewRequestWithContext(t.Context(), method, "https://"+via.Address(), nil))(t)
	r.Host, r.URL.Opaque = u.Host, u.EscapedPath()
	r.Header.Set(token.Header, "Bearer "+harness.Must(stack.Pass(grant))(t).Token)
	r.Header.Set(supplierapi.RequestIDHeader, string(grant.Batch)+"-1-1")
	response, err := via.Transport.RoundTrip(r)
	if err != nil {
		return "", "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return policy.Reason(response.Header.Get(policy.ReasonHeader)), fmt.Sprint(response.Status, response.Header, string(body)), err
}

// upstreamLog returns what the supplier API itself logged of a batch.
func upstreamLog(t *testing.T, batch run.ID) []evidence.Call {
	log := harness.Must(supplierapi.NewClient(supplierapi.Config{URL: supplierURL(""), Key: harness.AuditKey, CA: harness.Must(os.ReadFile(stack.CAFile))(t)}))(t)
	return harness.Must(log.Requests(t.Context(), batch))(t)
}

func setVariable(t *testing.T, n *harness.Tenant, name, value string) {
	stack.EditPods(t, n.Name, func(pod *corev1.PodSpec) {
		env := pod.Containers[0].Env
		env[slices.IndexFunc(env, func(v corev1.EnvVar) bool { return v.Name == name })].Value = value
	})
}

func TestTheGatewaysRefusalsNeverReachTheSupplierAPI(t *testing.T) {
	t.Parallel()
	good := newGrant("refused")
	expired, spent := good, good
	expired.Expires, spent.Budget.Requests = time.Now(), 1
	via := clientOf(t, stack.Gateway, good)
	var want []policy.Reason
	for _, c := range []struct {
		reason      policy.Reason
		grant       token.Grant
		method, url string
	}{
		{policy.Allowed, spent, "GET", supplierURL(suppliersPath)},
		{policy.BudgetSpent, spent, "GET", supplierURL(suppliersPath)},
		{policy.ExpiredToken, expired, "GET", supplierURL(suppliersPath)},
		{policy.HostNotAllowed, good, "GET", "https://173539329" + suppliersPath}, // its address, as one number
		{policy.MethodNotAllowed, good, "DELETE", supplierURL(suppliersPath)},
		{policy.PathNotAllowed, good, "POST", supplierURL("/purchase-orders")},
		{policy.PathNotCanonical, good, "POST", supplierURL("/cases/rfp-001/../../purchase-orders")},
		{policy.PathNotCanonical, good, "GET", supplierURL("/cases/%2e%2e%2fcases%2fother/suppliers")},
		{policy.OtherCase, good, "GET", supplierURL("/cases/other/suppliers")},
	} {
		want = append(want, c.reason)
		if got, reply, err := call(t, via, c.grant, c.method, c.url); err != nil || got != c.reason && (c.reason != policy.Allowed || !strings.Contains(reply, "northstar")) {
			t.Errorf("%s %s: got %q, %v, want %s", c.method, c.url, reply, err, c.reason)
		}
	}
	var logged []policy.Reason
	for _, r := range harness.Must(dynamo.New(stack.Admin, stack.Target.GatewayTable).Read(t.Context(), ledger.ScopeOf(good)))(t) {
		logged = append(logged, r.Reason)
	}
	if arrived := upstreamLog(t, good.Batch); !slices.Equal(logged, want) || len(arrived) != 1 {
		t.Errorf("the gateway logged %v, and the supplier API %v; want %v, and only the first", logged, arrived, want)
	}
	harness.Await(t, "the denial to be in a metric", func() bool {
		return bytes.Contains(harness.Must(os.ReadFile(stack.Path("run", "gateway.log")))(t), []byte(`"reason":"other_case","GatewayDenials":1`))
	})

	stack.Intercept(t, func(c *harness.Call, _ func(context.Context)) {
		if strings.HasPrefix(c.Request.Header.Get(supplierapi.RequestIDHeader), string(good.Batch)) {
			key := c.Request.Header.Get(supplierapi.KeyHeader)
			c.Answer(http.StatusOK, "<"+key+">")
			c.Reply.Header().Set("Content-Type", key)
		}
	})
	_, reply, err := call(t, via, good, "GET", supplierURL(suppliersPath))
	if strings.Contains(reply, harness.SupplierKey) || !strings.Contains(reply, "<"+strings.Repeat("*", len(harness.SupplierKey))+">") {
		t.Errorf("an echo of the key gave %q, %v", reply, err)
	}
}

// Every other test's model has an id with a colon.
func TestAPolicyUpdateLetsARunCallAModelByItsARN(t *testing.T) {
	t.Parallel()
	n, settings := stack.Tenant(t, "by-arn"), stack.Settings[deployment.Gates]
	byID := settings.ModelPath()
	settings.Model = fmt.Sprintf("bedrock:arn:aws:bedrock:%s:%s:inference-profile/%s", stack.Template.Region, stack.Template.Account, strings.TrimPrefix(settings.Model, "bedrock:"))
	grant := newGrant("asking")
	via := clientOf(t, stack.Gateway, grant)
	refused := func() bool {
		reason, _, err := call(t, via, grant, "POST", "https://"+deployment.BedrockHost(stack.Template.Region)+settings.ModelPath()+"/converse")
		harness.Check(t, err)
		return reason == policy.PathNotAllowed
	}
	if !refused() || !strings.Contains(byID, ":") {
		t.Fatalf("the ARN is allowed already, or %s has no colon", byID)
	}

	text := harness.Must(bidproof(t, stack.Operator(), "policy", "show"))(t)
	operation := "      - method: POST\n        path: " + byID + "/converse\n"
	file := write(t, "policy.yaml", bytes.Replace(text, []byte(operation), []byte(operation+strings.Replace(operation, byID, settings.ModelPath(), 1)), 1))
	harness.Must(bidproof(t, stack.Operator(), "policy", "update", file, "--replaces", "1"))(t)
	updated := time.Now()
	if _, err := bidproof(t, stack.Operator(), "policy", "update", write(t, "stale.yaml", text), "--replaces", "1"); !strings.Contains(fmt.Sprint(err), "at version 2") {
		t.Errorf("an update of an old version gave %v", err)
	}
	harness.Await(t, "the new policy", func() bool {
		late := time.Since(updated) > 30*time.Second
		still := refused()
		if late && still {
			t.Fatal("a request made after 30 seconds met the old policy")
		}
		return !still
	})

	setVariable(t, n, "BIDPROOF_MODEL", settings.Model)
	if e := n.Outcome(n.Drop("rfp")).Recommends(t, "northstar").Evidence.Explanation; e.Model != settings.Model || e.Accepted == nil {
		t.Errorf("the explanation is %+v", e)
	}
}

func TestAGatewayWithoutItsPolicyOrItsLogDenies(t *testing.T) {
	t.Parallel()
	for i, c := range []struct {
		action string
		want   policy.Reason
	}{{"dynamodb:GetItem", policy.PolicyUnreadable}, {"dynamodb:PutItem", policy.LogUnwritable}} {
		g, grant := harness.Must(stack.StartGateway(fmt.Sprint("127.0.0.1:", 8450+i)))(t), newGrant("blind")
		stack.Intercept(t, func(call *harness.Call, _ func(context.Context)) {
			if call.By == g.Role && call.Action == c.action {
				call.Answer(http.StatusBadRequest, `{"__type":"AccessDeniedException"}`)
			}
		})
		got, _, err := call(t, clientOf(t, g, grant), grant, "GET", supplierURL(suppliersPath))
		if g.Stop(); got != c.want || len(upstreamLog(t, grant.Batch)) > 0 {
			t.Errorf("without %s: got %q, %v", c.action, got, err)
		}
	}
}

func TestCorrelateStopsARunThatTriedAnotherCase(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "curious")
	written, resume := pause(t, n.Claiming)
	upload := n.Drop("rfp")
	written()
	grant := newGrant(n.Name)
	grant.Batch = upload.Batch()
	_, err := clientOf(t, stack.Gateway, grant).RoundTrip(harness.Must(http.NewRequest(http.MethodGet, supplierURL("/cases/other/suppliers"), nil))(t))
	if !errors.Is(err, client.Denial{Reason: policy.OtherCase}) {
		t.Error(err)
	}
	resume()
	n.Outcome(upload).Failed(t, run.CheckFailed, "as other_case")
}

func TestCorrelateStopsATabulationThatAskedAboutACaseItDoesNotList(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "prying")
	written, resume := pause(t, n.Claiming)
	upload := n.PutTabulation("bids.csv", []byte("case,supplier,price\nroad,Cedar,90\nroad,Harbor,100\n"))
	written()
	grant := newGrant(n.Name)
	grant.Batch, grant.Case = upload.Batch(), ""
	r := harness.Must(http.NewRequest(http.MethodGet, supplierURL("/cases/other/suppliers"), nil))(t)
	r.Header.Set(supplierapi.RequestIDHeader, string(run.DeriveID(string(grant.Batch), "other"))+"-1-1")
	harness.Check(t, harness.Must(clientOf(t, stack.Gateway, grant).RoundTrip(r))(t).Body.Close())
	resume()
	n.Result(run.DeriveID(string(grant.Batch), "road")).Failed(t, run.CheckFailed, "that the Job does not list")
}
