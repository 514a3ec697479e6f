package policy

import (
	"bytes"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

// Standard returns the text of the policy that allows a deployment's runs their calls, and no others.
// Its hosts may resolve to addresses in the internal ranges.
func Standard(s deployment.Settings, region string, internal []netip.Prefix) ([]byte, error) {
	p := Policy{Schema: Schema}
	if s.SupplierURL != "" {
		base, err := url.Parse(strings.TrimRight(s.SupplierURL, "/"))
		if err != nil {
			return nil, err
		}
		port, _ := strconv.Atoi(base.Port()) // none means the default
		cases := base.EscapedPath() + "/cases/" + caseSegment
		p.Rules = append(p.Rules, Rule{
			Tier: Key, Host: base.Hostname(), Port: port, Secret: s.SupplierSecret, AllowRanges: internal,
			Operations: []Operation{{Method: http.MethodGet, Path: cases + "/suppliers"}, {Method: http.MethodPost, Path: cases + "/recommendations"}},
		})
	}
	if s.HasModel() {
		p.Rules = append(p.Rules, Rule{
			Tier: Sign, Host: deployment.BedrockHost(region), Region: region, AllowRanges: internal,
			Operations: []Operation{{Method: http.MethodPost, Path: s.ModelPath() + "/converse"}},
		})
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(p), encoder.Close()); err != nil {
		return nil, err
	}
	_, err := Parse(text.Bytes())
	return text.Bytes(), err
}
