package rest

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-lambda-go/events"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/secret/awssecret"
	"github.com/bidproof/bidproof/internal/web/bearer"
)

// An Authorizer maps a bearer token to its tenant.
type Authorizer struct{ env pipeline.Env }

// NewAuthorizer returns the authorize function.
func NewAuthorizer(env pipeline.Env) *Authorizer { return &Authorizer{env} }

// A Permit is an authorizer's answer.
type Permit struct {
	Principal string                                  `json:"principalId"`
	Policy    events.APIGatewayCustomAuthorizerPolicy `json:"policyDocument"`
	Caller    pipeline.Caller                         `json:"context,omitzero"`
}

// Handle names all of a token's routes, because API Gateway keeps the answer for its other requests.
func (a *Authorizer) Handle(ctx context.Context, r events.APIGatewayCustomAuthorizerRequest) (Permit, error) {
	file, err := awssecret.Read(ctx, a.env.AWS, a.env.APITokensSecret())
	if err != nil {
		return Permit{}, err
	}
	grants, err := bearer.Parse(file)
	if err != nil {
		return Permit{}, fmt.Errorf("secret %s, %w", a.env.APITokensSecret(), err)
	}
	restAPI, _, _ := strings.Cut(r.MethodArn, "/")
	stage := restAPI + "/" + deployment.APIStage + "/"
	permit := Permit{Principal: "stranger"}
	statement := events.IAMPolicyStatement{Effect: "Deny", Action: []string{"execute-api:Invoke"}, Resource: []string{stage + "*"}}
	if g, known := grants[bearer.Digest(bearer.FromHeader(r.AuthorizationToken))]; known {
		permit = Permit{Principal: g.SHA256[:16], Caller: pipeline.Caller{Name: g.Name, Tenant: g.Tenant, MayDecide: g.MayDecide}}
		statement.Effect, statement.Resource = "Allow", nil
		for _, route := range deployment.TenantRoutes(g.Tenant, g.MayDecide) {
			statement.Resource = append(statement.Resource, stage+route)
		}
	}
	permit.Policy = events.APIGatewayCustomAuthorizerPolicy{Version: "2012-10-17", Statement: []events.IAMPolicyStatement{statement}}
	return permit, nil
}
