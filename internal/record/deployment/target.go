package deployment

import (
	"os"
	"path/filepath"
)

// TargetSchema names the format of a Target.
const TargetSchema = "bidproof/deployment/1"

// TargetVariable names the file that holds a Target, where no flag does.
const TargetVariable = "BIDPROOF_DEPLOYMENT"

// A Target tells the command line where a deployment is. It holds no secret.
type Target struct {
	Schema        string `json:"schema"`
	Region        string `json:"region"`
	InboxBucket   string `json:"inbox_bucket"`
	WorkBucket    string `json:"work_bucket"`
	ReportsBucket string `json:"reports_bucket"`
	// GatewayTable is empty without a gateway.
	GatewayTable string `json:"gateway_table,omitempty"`
	// APIURL is the base of DecideRoute.
	APIURL string `json:"api_url,omitempty"`
}

// DefaultTargetPath is where the command line looks last for a Target.
func DefaultTargetPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "bidproof", "deployment.json"), err
}
