package deployment

import (
	"path"

	"github.com/bidproof/bidproof/internal/record/ident"
)

const (
	// APIStage is also the path under which `bidproof serve` has the same routes.
	APIStage = "api"
	// TenantTag is the tag by which a role or a session is limited to one tenant.
	TenantTag = "tenant"
	// IndexDir is the folder of the work bucket that holds the API's snapshots.
	IndexDir = "index"
)

// The routes of the API that go to Decide. They are authorised by path, and so by tenant.
const (
	DecideRoute = "POST /tenants/{tenant}/runs/{run}/decisions"
	AnswerRoute = "POST /tenants/{tenant}/runs/{run}/answers"
)

// IndexKey is where the API keeps the snapshot of a tenant's index.
func IndexKey(t ident.Tenant) string { return path.Join(IndexDir, string(t), "snapshot") }

// APITokensSecret names the secret that holds the file that `bidproof token` writes.
func (s Settings) APITokensSecret() string { return s.Name + "/api-tokens" }

// TenantRoutes returns what a tenant may invoke, as the ends of execute-api ARNs.
func TenantRoutes(t ident.Tenant, mayDecide bool) []string {
	own := "/tenants/" + string(t)
	routes := []string{"GET/openapi.yaml", "GET" + own + "/*", "POST" + own + "/uploads"}
	if mayDecide {
		routes = append(routes, "POST"+own+"/runs/*/decisions", "POST"+own+"/runs/*/answers")
	}
	return routes
}
