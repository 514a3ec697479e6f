//go:build stack

package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/bidproof/bidproof/infra/template"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

// A Principal is a session of one of the template's roles.
type Principal struct {
	// Name is the role's name, and ARN is the role's.
	Name, ARN string
	// Statements are the role's, and the denials of the buckets' policies.
	Statements []template.Statement
	// Keys are the session's tags and the other condition keys of all its requests.
	Keys Keys
	// Enforced is set where MinIO holds the session to the role's S3 statements.
	Enforced    bool
	Credentials aws.Credentials
	// Pod and Tenant are set for a worker.
	Pod    string
	Tenant run.Tenant
}

// Config returns the configuration of a client that acts as p.
func (s *Stack) Config(p *Principal) aws.Config {
	cfg := s.Admin.Copy()
	cfg.Credentials = credentials.StaticCredentialsProvider{Value: p.Credentials}
	return cfg
}

// Operator returns the administrator, whose calls are not audited.
func (s *Stack) Operator() *Principal {
	return &Principal{Credentials: aws.Credentials{AccessKeyID: adminKey, SecretAccessKey: adminSecret}}
}

// Environment returns the variables with which a process acts as p.
func (s *Stack) Environment(p *Principal) []string {
	return []string{
		"AWS_ACCESS_KEY_ID=" + p.Credentials.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + p.Credentials.SecretAccessKey,
		"AWS_SESSION_TOKEN=" + p.Credentials.SessionToken, "AWS_REGION=" + s.Template.Region,
		"AWS_ENDPOINT_URL=" + frontURL, "AWS_EC2_METADATA_DISABLED=true",
	}
}

// Assume starts a session of a role. MinIO enforces the policy of a session that has tags.
// Those of the others are too rich for its policy language, so Audit judges their calls.
func (s *Stack) Assume(ctx context.Context, arn string, tags map[string]string) (*Principal, error) {
	role, ok := s.roles[arn]
	if !ok {
		return nil, fmt.Errorf("the template has no role %s", arn)
	}
	p := &Principal{
		Name: lastOf(arn), ARN: arn, Statements: slices.Concat(role.Statements, s.denials), Enforced: tags != nil,
		Keys: Keys{"aws:PrincipalArn": arn, "aws:SecureTransport": "true"},
	}
	for tag, value := range tags {
		p.Keys["aws:PrincipalTag/"+tag] = value
	}
	in := &sts.AssumeRoleInput{RoleArn: &arn, RoleSessionName: aws.String("stack")}
	if p.Enforced {
		in.Policy = aws.String(sessionPolicy(role, p.Keys))
	}
	out, err := sts.NewFromConfig(s.Admin, func(o *sts.Options) { o.BaseEndpoint = aws.String(MinIOURL) }).AssumeRole(ctx, in)
	if err != nil {
		return nil, fmt.Errorf("assuming %s: %w", arn, err)
	}
	c := out.Credentials
	p.Credentials = aws.Credentials{
		AccessKeyID: *c.AccessKeyId, SecretAccessKey: *c.SecretAccessKey, SessionToken: *c.SessionToken, Expires: time.Now().Add(time.Hour),
	}
	s.principals.Store(p.Credentials.AccessKeyID, p)
	return p, nil
}

// Submitter starts a session of a tenant's role, with the tags that the template gives that role.
func (s *Stack) Submitter(t testing.TB, tenant run.Tenant) *Principal {
	t.Helper()
	arn := fmt.Sprintf("arn:aws:iam::%s:role/%s-tenant-%s", s.Template.Account, s.Settings[deployment.Intake].Name, tenant)
	tags := map[string]string{}
	for _, tag := range s.roles[arn].Tags {
		tags[tag.Key] = tag.Value
	}
	return Must(s.Assume(t.Context(), arn, tags))(t)
}

// sessionPolicy returns a role's S3 statements in MinIO's language, which has no session tags and few
// condition keys. So tags are filled in, and conditions on the session are settled here.
func sessionPolicy(role template.Role, keys Keys) string {
	policy := template.Policy{Version: "2012-10-17"}
	for _, statement := range role.Statements {
		statement.Sid = ""
		statement.Action = slices.DeleteFunc(slices.Clone(statement.Action), func(a string) bool { return !strings.HasPrefix(a, "s3:") })
		settled, left := map[string]map[string]template.Strings{}, map[string]map[string]template.Strings{}
		for operator, tests := range statement.Condition {
			settled[operator] = maps.Clone(tests)
			if prefixes, ok := tests["s3:prefix"]; ok {
				left[operator] = map[string]template.Strings{"s3:prefix": prefixes}
				delete(settled[operator], "s3:prefix")
			}
		}
		anything := template.Strings{"*"}
		holds := template.Allows([]template.Statement{{Effect: "Allow", Action: anything, Resource: anything, Condition: settled}}, template.Request{Context: keys})
		if holds && len(statement.Action) > 0 {
			statement.Condition = left
			policy.Statement = merged(policy.Statement, statement)
		}
	}
	text, _ := json.Marshal(policy)
	for key, value := range keys {
		text = bytes.ReplaceAll(text, []byte("${"+key+"}"), []byte(value))
	}
	return string(text)
}

// merged joins a statement to one that differs only in its resources or in its prefixes, since MinIO takes a policy of 2,048 bytes at most.
func merged(all []template.Statement, next template.Statement) []template.Statement {
	const operator, key = "StringLike", "s3:prefix"
	for i, s := range all {
		switch {
		case s.Effect != next.Effect || !slices.Equal(s.Action, next.Action) || len(s.Resource) == 0 || len(next.Resource) == 0:
		case len(s.Condition)+len(next.Condition) == 0:
			all[i].Resource = slices.Concat(s.Resource, next.Resource)
			return all
		case slices.Equal(s.Resource, next.Resource) && len(s.Condition) == 1 && len(next.Condition) == 1 && s.Condition[operator] != nil && next.Condition[operator] != nil:
			s.Condition[operator][key] = slices.Concat(s.Condition[operator][key], next.Condition[operator][key])
			return all
		}
	}
	return append(all, next)
}

func (s *Stack) principal(accessKey string) *Principal {
	found, _ := s.principals.Load(accessKey)
	p, _ := found.(*Principal)
	return p
}

// callerIdentity answers for STS, since moto does not know the sessions that MinIO has made.
func (s *Stack) callerIdentity(w http.ResponseWriter, r *http.Request) {
	p, _ := s.signer(r)
	if p != nil && r.FormValue("Action") == "AssumeRole" && r.FormValue("Tags.member.1.Key") != "" {
		s.assumeRole(w, r)
		return
	}
	if p == nil || r.FormValue("Action") != "GetCallerIdentity" {
		s.moto.ServeHTTP(w, r)
		return
	}
	fmt.Fprintf(w, "<GetCallerIdentityResponse><GetCallerIdentityResult><Account>%s</Account>"+
		"<Arn>arn:aws:sts::%[1]s:assumed-role/%s/stack</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>", s.Template.Account, p.Name)
}

// assumeRole starts a session with the one tag that the api function sends, so that MinIO holds it to that tenant.
func (s *Stack) assumeRole(w http.ResponseWriter, r *http.Request) {
	p, err := s.Assume(r.Context(), r.FormValue("RoleArn"), map[string]string{r.FormValue("Tags.member.1.Key"): r.FormValue("Tags.member.1.Value")})
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	c := p.Credentials
	fmt.Fprintf(w, "<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>"+
		"<SessionToken>%s</SessionToken><Expiration>%s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>",
		c.AccessKeyID, c.SecretAccessKey, c.SessionToken, c.Expires.UTC().Format(time.RFC3339))
}
