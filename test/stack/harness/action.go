//go:build stack

package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

// name returns the IAM action and resource of a request. One that it does not know gets a name
// that no policy grants.
func (s *Stack) name(service string, r *http.Request, body []byte) (action, resource string) {
	arn := func(name string) string {
		return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, s.Template.Region, s.Template.Account, name)
	}
	segments := strings.Split(r.URL.Path, "/")
	switch target := r.Header.Get("X-Amz-Target"); {
	case service == "s3":
		return s3Name(r)
	case service == "lambda" && path.Base(r.URL.Path) == "invocations":
		return "lambda:InvokeFunction", arn("function:" + lastOf(segments[3]))
	case service == "eks" && r.Method == http.MethodGet && len(segments) == 3:
		return "eks:DescribeCluster", arn("cluster/" + segments[2])
	case service == "bedrock" && path.Base(r.URL.Path) == "converse":
		return "bedrock:InvokeModel", arn("inference-profile/" + segments[len(segments)-2]) // by its id or its ARN
	case target != "":
		var in struct{ QueueURL, StateMachineArn, ExecutionArn, KeyID, SecretID, TableName, TaskToken string }
		_ = json.Unmarshal(body, &in) // the server refuses a body that is not JSON
		switch {
		case in.QueueURL != "":
			resource = arn(path.Base(in.QueueURL))
		case in.TaskToken != "":
			resource = s.Settings[deployment.Intake].StateMachine
		case in.TableName != "":
			resource = arn("table/" + in.TableName)
		case in.SecretID != "" && !strings.HasPrefix(in.SecretID, "arn:"):
			resource = arn("secret:" + in.SecretID + "-RANDOM") // an ARN ends in six characters that AWS picks
		}
		return service + ":" + path.Ext(target)[1:], cmp.Or(resource, in.StateMachineArn, in.ExecutionArn, in.KeyID, in.SecretID, "*")
	}
	form, _ := url.ParseQuery(string(body))
	return service + ":" + cmp.Or(form.Get("Action"), r.Method+" "+r.URL.Path), cmp.Or(form.Get("TopicArn"), form.Get("RoleArn"), "*")
}

// s3Actions are by method, and then by the query parameter that picks the operation.
var s3Actions = map[string]string{
	"GET ": "GetObject", "GET versionId": "GetObjectVersion", "HEAD ": "GetObject", "HEAD versionId": "GetObjectVersion",
	"PUT ": "PutObject", "DELETE ": "DeleteObject", "DELETE versionId": "DeleteObjectVersion",
	"GET list-type": "ListBucket", "GET versions": "ListBucketVersions",
}

func s3Name(r *http.Request) (action, resource string) {
	operation := r.Method + " "
	for _, parameter := range []string{"list-type", "versions", "acl", "attributes", "tagging", "uploads", "uploadId", "versionId"} {
		if r.URL.Query().Has(parameter) {
			operation += parameter
			break
		}
	}
	return "s3:" + cmp.Or(s3Actions[operation], operation), "arn:aws:s3:::" + strings.Trim(r.URL.Path, "/")
}

// lastOf returns the name at the end of an ARN.
func lastOf(arn string) string { return arn[strings.LastIndexAny(arn, ":/")+1:] }
