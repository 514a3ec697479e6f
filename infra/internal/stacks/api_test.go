package stacks

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/infra/template"
	"github.com/bidproof/bidproof/internal/web/api"
)

func TestEveryRouteIsAuthenticatedAndOnlyDecideDecides(t *testing.T) {
	for want, s := range map[string]synthesized{"awsSigv4": example, "custom": hardened} {
		body := one[struct {
			Body struct {
				Paths map[string]map[string]struct {
					Security    []map[string][]string
					Integration struct{ URI string } `json:"x-amazon-apigateway-integration"`
				}
				Components struct {
					SecuritySchemes map[string]struct {
						Kind string `json:"x-amazon-apigateway-authtype"`
					}
				}
			}
		}](t, s, "ApiGateway::RestApi", "").Body
		routes := 0
		for path, methods := range body.Paths {
			for method, route := range methods {
				var kinds []string
				for _, schemes := range route.Security {
					for name := range schemes {
						kinds = append(kinds, body.Components.SecuritySchemes[name].Kind)
					}
				}
				function := "api"
				if routes++; strings.HasSuffix(path, "/decisions") || strings.HasSuffix(path, "/answers") || strings.HasSuffix(path, "/pack") ||
					strings.HasSuffix(path, "/declarations") && method == "post" {
					function = "decide"
				}
				if !slices.Equal(kinds, []string{want}) || !strings.HasSuffix(route.Integration.URI, s.cfg.Named(function)+"/invocations") {
					t.Errorf("%s %s is behind %v and calls %s", method, path, kinds, route.Integration.URI)
				}
			}
		}
		if routes != len(api.Routes())-1 || !strings.HasPrefix(s.Outputs[config.OutputAPIURL], "https://${Api}.execute-api.") {
			t.Errorf("%d routes at %s", routes, s.Outputs[config.OutputAPIURL])
		}
	}
}

func TestOnlyTheAPIMayInvokeItsFunctions(t *testing.T) {
	for _, s := range []synthesized{example, hardened} {
		for id, permission := range all[struct{ SourceArn string }](t, s, "Lambda::Permission") {
			if !strings.HasPrefix(permission.SourceArn, s.cfg.ARN("execute-api", "${Api}/")) {
				t.Errorf("%s lets in %q", id, permission.SourceArn)
			}
		}
	}
}

func TestUnderIAMATenantInvokesOnlyItsOwnRoutes(t *testing.T) {
	for route, want := range map[string]string{
		"GET/tenants/default/runs/r": "tenant-default", "POST/tenants/default/uploads": "tenant-default",
		"GET/tenants/default-two/runs/r": "", "GET/tenants/other/runs/r/files/GET/tenants/default/x": "", "GET/tenants/-/runs": "",
		"PATCH/tenants/default/purchases/p/case": "tenant-default", "DELETE/tenants/default-two/purchases/p": "", "POST/tenants/default/runs/r/purchase": "tenant-default",
		"POST/tenants/default/runs/r/decisions": "", "POST/tenants/default/runs/r/answers": "", "POST/tenants/default/declarations": "",
		"GET/tenants/default/runs/r/pack": "tenant-default", "PUT/tenants/default/buyer": "",
	} {
		if got := whoMay(t, example, "execute-api:Invoke", example.cfg.ARN("execute-api", "${Api}/api/"+route)); got != want {
			t.Errorf("%s is open to %q, want %q", route, got, want)
		}
	}
}

func TestTheAPIReachesBucketsOnlyAsOneTenant(t *testing.T) {
	own, session := hardened.role(t, "api"), hardened.role(t, config.APITenantRole)
	for _, form := range []string{"reports/runs/?/r/report.html", "reports/decided/?/date=d/r.1", "work/index/?/snapshot", "work/buyers/?/details.json", "work/downloads/?/d", "inbox/cases/?/c/case.yaml"} {
		for tenant, want := range map[string]bool{"acme": true, "acme-two": false} {
			read := request("s3:GetObject", hardened.object(strings.Replace(form, "?", tenant, 1)), keys{"aws:PrincipalTag/tenant": "acme"})
			if template.Allows(session.Statements, read) != want || template.Allows(own.Statements, read) {
				t.Errorf("%s: acme's session must get %t, and the function itself nothing", read.Resource, want)
			}
		}
	}
	for _, s := range session.AssumeRolePolicyDocument.Statement {
		if !slices.Equal(s.Condition["ArnEquals"]["aws:PrincipalArn"], []string{hardened.cfg.RoleARN("api")}) || !slices.Contains(s.Action, "sts:TagSession") {
			text, _ := json.Marshal(s)
			t.Errorf("the session's trust policy has %s", text)
		}
	}
	if got := whoMay(t, hardened, "secretsmanager:GetSecretValue", hardened.cfg.ARN("secretsmanager", "secret:"+hardened.cfg.Settings().APITokensSecret()+"-Ab12Cd")); got != "authorize" {
		t.Errorf("the tokens are open to %q", got)
	}
}
