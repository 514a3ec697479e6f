package deployment

import (
	"net/url"
	"strings"
)

const (
	// GatewayName is the name in the gateway's certificate. It is never looked up, so the certificate
	// holds for whatever address the load balancer gets.
	GatewayName = "gateway.bidproof.internal"
	// GatewayPort is the port of the gateway's process. Its load balancer listens on 443.
	GatewayPort = 8443
)

// The partitions of the gateway's table, which IAM tells apart by their keys.
const (
	PolicyPartition = "POLICY"
	// TenantPartition is followed by the tenant's name.
	TenantPartition = "T#"
	// StrangerPartition holds the requests that had no good token, and so no tenant.
	StrangerPartition = "STRANGER"
)

// A TLSSecret is the JSON in the secret that holds the gateway's certificate. Both fields are PEM.
type TLSSecret struct {
	Certificate string `json:"certificate"`
	Key         string `json:"key"`
}

// GatewayTable names the table of the gateway's policy and log.
func (s Settings) GatewayTable() string { return s.Name + "-gateway" }

// TokenSecret names the APISecret with the key of the runs' tokens and the authority of the gateway's certificate.
func (s Settings) TokenSecret() string { return s.Name + "/gateway-token" }

// TLSSecret names the gateway's TLSSecret.
func (s Settings) TLSSecret() string { return s.Name + "/gateway-tls" }

// BedrockHost is where the gateway takes a Region's calls to the model.
func BedrockHost(region string) string { return "bedrock-runtime." + region + ".amazonaws.com" }

// ModelPath is the start of the path of each call to the model.
func (s Settings) ModelPath() string {
	return "/model/" + url.PathEscape(strings.TrimPrefix(s.Model, "bedrock:"))
}
