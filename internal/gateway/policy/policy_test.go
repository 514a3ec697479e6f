package policy_test

import (
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

func TestAFaultyPolicyIsRefusedWithItsRemedy(t *testing.T) {
	const keyed = "tier: key, host: a.test, secret: s, "
	const get = "operations: [{method: GET, path: /a}]"
	for rules, want := range map[string]string{
		"{" + keyed + "operatons: []}":                                  "line 2: field operatons not found",
		"{" + keyed + "}":                                               "rule 1 (a.test): list the operations",
		"{tier: open, host: a.test}":                                    "set tier",
		"{tier: sign, host: a.test, " + get + "}":                       "give region",
		"{tier: key, host: a.test, " + get + "}":                        "give secret",
		"{" + keyed + get + ", header: 'X Key'}":                        "not the name of an HTTP header",
		"{" + keyed + get + ", ca: none}":                               "no PEM",
		"{" + keyed + "operations: [{method: get, path: /a}]}":          "is not one of",
		"{" + keyed + "operations: [{method: GET, path: '/a/*'}]}":      "must be exact",
		"{" + keyed + "operations: [{method: GET, path: /a/../b}]}":     "dot segment",
		"{" + keyed + get + "}, {tier: tunnel, host: A.test., port: 1}": "a tunnel may not lead",
		"{tier: tunnel, host: a.test}, {tier: tunnel, host: A.TEST}":    "merge the two",
		"{tier: tunnel, host: a.test, " + get + "}":                     "cannot see inside",
		"{tier: tunnel, host: '*.test'}":                                "one exact host",
		"{tier: tunnel, host: 'a.test:8443'}":                           "one exact host",
		"{tier: tunnel, host: \u212a.test}":                             "one exact host",
		"{tier: tunnel, host: a.test, port: 70000}":                     "no valid port",
		"{tier: tunnel, host: a.test, allow_ranges: [0.0.0.0/0]}":       "too wide",
		"]\n---\nrules: [":                                              "second document",
	} {
		if _, err := policy.Parse([]byte("schema: " + policy.Schema + "\nrules: [" + rules + "]")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rules, err, want)
		}
	}
	if _, err := policy.Parse(nil); err == nil || !strings.Contains(err.Error(), "write schema") {
		t.Errorf("an empty policy: %v", err)
	}
}

func TestAddressesAreClassified(t *testing.T) {
	rule := policy.Rule{AllowRanges: []netip.Prefix{netip.MustParsePrefix("10.60.0.0/16")}}
	for want, addresses := range map[policy.Reason]string{
		policy.Allowed:          "203.0.114.1 2600::1 10.60.3.4 ::ffff:10.60.3.4",
		policy.LoopbackAddress:  "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1",
		policy.LinkLocalAddress: "169.254.169.254 169.254.170.2 ::ffff:169.254.169.254 fe80::1%eth0",
		policy.PrivateAddress:   "10.61.0.1 172.16.0.1 192.168.0.1 fd00:ec2::254",
		policy.SpecialAddress:   "0.0.0.0 0.1.2.3 :: 100.64.0.1 224.0.0.1 255.255.255.255 64:ff9b::7f00:1 2002:7f00:1:: ::127.0.0.1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := rule.AllowsAddress(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s is %s, want %s", address, got, want)
			}
		}
	}
}

func standard(t testing.TB, host string) *policy.Rule {
	text, err := policy.Standard(deployment.Settings{SupplierURL: "https://api.test:8443/v1/", SupplierSecret: "s", Model: "bedrock:arn:aws:bedrock:r:1:p/m:0"}, "r", nil)
	if err != nil {
		t.Fatal(err)
	}
	p, _ := policy.Parse(text)
	d, _ := policy.ParseDestination(host)
	return p.Rule(d)
}

func TestTheStandardPolicyAllowsARunsCalls(t *testing.T) {
	for _, id := range []string{"rfp-001", "B -1", "2026/07", "50% off", "Straße", "a.b", "a;b", "R?#1"} {
		if got, reason := standard(t, "api.test:8443").AllowsOperation(http.MethodPost, "/v1/cases/"+url.PathEscape(id)+"/recommendations", policy.Caller{Case: id}); got != id {
			t.Errorf("case %q: %s", id, reason)
		}
	}
	if _, reason := standard(t, deployment.BedrockHost("r")).AllowsOperation(http.MethodPost, "/model/arn%3Aaws%3Abedrock%3Ar%3A1%3Ap%2Fm%3A0/converse", policy.Caller{}); reason != policy.Allowed {
		t.Errorf("the model: %s", reason)
	}
	if standard(t, "api.test") != nil {
		t.Error("another port is allowed")
	}
}

// However carelessly a server decodes and cleans an allowed path, it stays inside the rule's own folder.
func FuzzAnAllowedPathCannotClimb(f *testing.F) {
	for _, id := range []string{"rfp", "..", "%2e%2E", "..%2F..", "%252e%252e", "%252e%252e%252f%25zz", "..%5C", "..;x", "..%3Bx", "..%20", "%c0%ae%c0%ae", "..%00", "..%3F", "%2F", "a%2Fb"} {
		f.Add("/v1/cases/" + id + "/suppliers")
	}
	rule, escape, parameter := standard(f, "api.test:8443"), regexp.MustCompile(`%[0-9a-fA-F]{2}`), regexp.MustCompile(` *;[^/]*| +`)
	if _, reason := rule.AllowsOperation(http.MethodGet, "/v1/cases/rfp/suppliers", policy.Caller{}); reason != policy.Allowed {
		f.Fatalf("a plain path is %s, so no path would be tested", reason)
	}
	f.Fuzz(func(t *testing.T, sent string) {
		id, reason := rule.AllowsOperation(http.MethodGet, sent, policy.Caller{})
		if reason != policy.Allowed {
			return
		}
		if _, reason := rule.AllowsOperation(http.MethodGet, sent, policy.Caller{Case: id + "x"}); reason != policy.OtherCase {
			t.Errorf("%q for another case is %s", sent, reason)
		}
		read := sent
		for range 3 {
			read = escape.ReplaceAllStringFunc(read, func(s string) string { s, _ = url.PathUnescape(s); return s })
		}
		read = parameter.ReplaceAllString(strings.NewReplacer(`\`, "/", "\xc0\xae", ".").Replace(read), "")
		if cleaned := path.Clean(read); !strings.HasPrefix(cleaned, "/v1/cases/") || !strings.HasSuffix(cleaned, "/suppliers") || strings.Contains(read, "/../") {
			t.Errorf("%q is allowed, and may be read as %q", sent, read)
		}
	})
}
