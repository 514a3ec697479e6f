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
	// DownloadsDir is its folder of the files that were made for a download, which are kept for a day.
	DownloadsDir = "downloads"
)

// The routes of the API that go to Decide. They are authorised by path, and so by tenant.
const (
	DecideRoute  = "POST /tenants/{tenant}/runs/{run}/decisions"
	AnswerRoute  = "POST /tenants/{tenant}/runs/{run}/answers"
	DeclareRoute = "POST /tenants/{tenant}/declarations"
	// PackRoute takes no right to decide.
	PackRoute = "GET /tenants/{tenant}/runs/{run}/pack"
)

// IndexKey is where the API keeps the snapshot of a tenant's index.
func IndexKey(t ident.Tenant) string { return path.Join(IndexDir, string(t), "snapshot") }

// DownloadKey is where one such file lies.
func DownloadKey(t ident.Tenant, fresh ident.ID) string {
	return path.Join(DownloadsDir, string(t), string(fresh))
}

// BuyerKey is where the work bucket holds a tenant's details for its letters.
func BuyerKey(t ident.Tenant) string { return path.Join("buyers", string(t), "details.json") }

// APITokensSecret names the secret that holds the file that `bidproof token` writes.
func (s Settings) APITokensSecret() string { return s.Name + "/api-tokens" }

// TenantRoutes returns what a tenant may invoke, as the ends of execute-api ARNs.
func TenantRoutes(t ident.Tenant, mayDecide bool) []string {
	own := "/tenants/" + string(t)
	routes := []string{"GET/openapi.yaml", "GET" + own + "/*", "POST" + own + "/uploads"}
	routes = append(routes, "POST"+own+"/purchases", "POST"+own+"/runs/*/purchase")
	for _, method := range []string{"POST", "PUT", "PATCH", "DELETE"} { // a * in the method's place would reach into the path
		routes = append(routes, method+own+"/purchases/*")
	}
	if mayDecide {
		routes = append(routes, "POST"+own+"/runs/*/decisions", "POST"+own+"/runs/*/answers", "PUT"+own+"/buyer", "POST"+own+"/declarations")
	}
	return routes
}
