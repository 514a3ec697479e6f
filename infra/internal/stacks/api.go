package stacks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/web/api"
)

// addAPI makes a REST API, since WAF cannot guard the cheaper HTTP API.
func (p *pipeline) addAPI() {
	onlyTheAPI := awsiam.NewAccountPrincipal(p.cfg.Account).WithConditions(&object{"ArnEquals": object{"aws:PrincipalArn": p.cfg.RoleARN(string(deployment.API))}})
	snapshot := bucket(p.settings.WorkBucket).allow("s3:GetObject s3:PutObject", deployment.IndexKey(ownTenant))
	work := bucket(p.settings.WorkBucket)
	handover := []statement{work.allow("s3:GetObject s3:PutObject", deployment.BuyerKey(ownTenant), deployment.DownloadKey(ownTenant, "*")), work.list(deployment.BuyerKey(ownTenant))}
	p.role(config.APITenantRole, onlyTheAPI.WithSessionTags(), slices.Concat(p.submitterCalls(), handover, []statement{snapshot})...)

	body := p.apiDefinition()
	rest := resource(p.Stack, "Api", "AWS::ApiGateway::RestApi", object{
		"Name": p.cfg.Name, "EndpointConfiguration": object{"Types": []string{"REGIONAL"}}, "FailOnWarnings": true, "Body": body,
	})
	p.apiARN = p.cfg.ARN("execute-api", *rest.Ref())
	// A stage serves the routes as they were when its deployment was made, so other routes need another.
	id := "ApiDeployment" + store.Digest(fmt.Append(nil, body))[:8]
	stage := resource(p.Stack, "ApiStage", "AWS::ApiGateway::Stage", object{
		"RestApiId": rest.Ref(), "StageName": deployment.APIStage,
		"DeploymentId":   resource(p.Stack, id, "AWS::ApiGateway::Deployment", object{"RestApiId": rest.Ref()}).Ref(),
		"MethodSettings": []object{{"ResourcePath": "/*", "HttpMethod": "*", "ThrottlingRateLimit": 50, "ThrottlingBurstLimit": 100}},
	})
	for part, source := range map[deployment.Part]string{
		deployment.API: deployment.APIStage + "/*", deployment.Decide: deployment.APIStage + "/POST/*", deployment.Authorize: "authorizers/*",
	} {
		if function, deployed := p.functions[part]; deployed {
			rest.Node().AddDependency(function) // the definition names it by its ARN alone
			resource(p.Stack, string(part)+"Permission", "AWS::Lambda::Permission", object{
				"FunctionName": function.FunctionArn(), "Action": "lambda:InvokeFunction", "Principal": "apigateway.amazonaws.com", "SourceArn": p.apiARN + "/" + source,
			})
		}
	}
	resource(p.Stack, "packPermission", "AWS::Lambda::Permission", object{
		"FunctionName": p.functions[deployment.Decide].FunctionArn(), "Action": "lambda:InvokeFunction", "Principal": "apigateway.amazonaws.com",
		"SourceArn": p.apiARN + "/" + deployment.APIStage + "/GET/tenants/*/runs/*/pack",
	})
	if p.settings.APITokens {
		p.addSecret("ApiTokens", p.settings.APITokensSecret(), "The file that `bidproof token` writes", false)
	}
	if p.cfg.Controls.WAF {
		p.addWAF(rest, stage)
	}
	output(p.Stack, config.OutputAPIURL, new(fmt.Sprintf("https://%s.execute-api.%s.amazonaws.com/%s", *rest.Ref(), p.cfg.Region, *stage.Ref())))
}

// apiDefinition puts every route behind one authentication. Files come by presigned URL, not in a batch's form.
func (p *pipeline) apiDefinition() object {
	invocation := func(part deployment.Part) string {
		return "arn:aws:apigateway:" + p.cfg.Region + ":lambda:path/2015-03-31/functions/" + p.cfg.ARN("lambda", "function:"+p.cfg.Named(string(part))) + "/invocations"
	}
	name, scheme := "sigv4", object{"type": "apiKey", "name": "Authorization", "in": "header", "x-amazon-apigateway-authtype": "awsSigv4"}
	if p.settings.APITokens {
		name = "bearer"
		maps.Copy(scheme, object{"x-amazon-apigateway-authtype": "custom", "x-amazon-apigateway-authorizer": object{
			"type": "token", "authorizerUri": invocation(deployment.Authorize), "authorizerResultTtlInSeconds": 60,
		}})
	}
	paths := object{}
	for _, route := range api.Routes() {
		part := deployment.API
		if slices.Contains([]string{deployment.DecideRoute, deployment.AnswerRoute, deployment.DeclareRoute, deployment.PackRoute}, route.Pattern) {
			part = deployment.Decide
		}
		method, path, _ := strings.Cut(strings.Replace(route.Pattern, "...}", "+}", 1), " ")
		if strings.HasSuffix(path, "/batches") {
			continue
		}
		if paths[path] == nil {
			paths[path] = object{}
		}
		parameters := []object{}
		for segment := range strings.SplitSeq(path, "/") {
			if strings.HasPrefix(segment, "{") {
				parameters = append(parameters, object{"name": strings.Trim(segment, "{+}"), "in": "path", "required": true, "schema": object{"type": "string"}})
			}
		}
		paths[path].(object)[strings.ToLower(method)] = object{
			"parameters": parameters, "responses": object{"200": object{"description": "See openapi.yaml"}}, "security": []object{{name: []string{}}},
			"x-amazon-apigateway-integration": object{"type": "aws_proxy", "httpMethod": "POST", "uri": invocation(part)},
		}
	}
	return object{
		"openapi": "3.0.1", "info": object{"title": p.cfg.Name, "version": "1"}, "paths": paths, "components": object{"securitySchemes": object{name: scheme}},
		"x-amazon-apigateway-binary-media-types": []string{"*/*"}, // a purchase's files pass both ways, whatever type a client names
	}
}

// letInvoke opens a tenant's own routes to its role. Deciding is granted apart.
func (p *pipeline) letInvoke(role awsiam.Role) {
	var routes []string
	for _, route := range deployment.TenantRoutes(ownTenant, false) {
		routes = append(routes, p.apiARN+"/"+deployment.APIStage+"/"+route)
	}
	role.AddToPolicy(allow("execute-api:Invoke", routes...).to())
	suppress(role, "IAM5", "Paths hold run ids, so only the tenant's part can be named.", object{"regex": "/^Resource::arn:aws:execute-api:/"})
}

// addWAF leaves out the core rule set, which refuses bodies over 8 KB and any text with markup in it, such as a reason that quotes a bid.
func (p *pipeline) addWAF(rest, stage awscdk.CfnResource) {
	metrics := func(name string) object {
		return object{"MetricName": p.cfg.Named(name), "CloudWatchMetricsEnabled": true, "SampledRequestsEnabled": false} // samples would hold tokens
	}
	rules := []object{{
		"Name": "rate", "Priority": 0, "Action": object{"Block": object{}}, "VisibilityConfig": metrics("rate"),
		"Statement": object{"RateBasedStatement": object{"Limit": 2000, "AggregateKeyType": "IP"}},
	}}
	for i, name := range []string{"AWSManagedRulesAmazonIpReputationList", "AWSManagedRulesKnownBadInputsRuleSet"} {
		rules = append(rules, object{
			"Name": name, "Priority": i + 1, "OverrideAction": object{"None": object{}}, "VisibilityConfig": metrics(name),
			"Statement": object{"ManagedRuleGroupStatement": object{"VendorName": "AWS", "Name": name}},
		})
	}
	acl := resource(p.Stack, "ApiFirewall", "AWS::WAFv2::WebACL", object{
		"Scope": "REGIONAL", "DefaultAction": object{"Allow": object{}}, "VisibilityConfig": metrics("api"), "Rules": rules,
	})
	resource(p.Stack, "ApiFirewallAssociation", "AWS::WAFv2::WebACLAssociation", object{
		"WebACLArn":   awscdk.Token_AsString(acl.GetAtt(new("Arn"), ""), nil),
		"ResourceArn": fmt.Sprintf("arn:aws:apigateway:%s::/restapis/%s/stages/%s", p.cfg.Region, *rest.Ref(), *stage.Ref()),
	})
}
