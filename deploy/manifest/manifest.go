// Package manifest renders the Kubernetes objects that a deployment needs.
package manifest

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"text/template"

	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// The reference supplier API's names. Its namespace is Values.SupplierNamespace.
const (
	// SupplierName names its Deployment and its Service.
	SupplierName = "supplier"
	// SupplierSecret names the Secret, made by whoever deploys, that holds tls.crt, tls.key, api-key and audit-key.
	SupplierSecret = "supplier"
	// SupplierPort is its pod's and its Service's port.
	SupplierPort = 8443
)

// Values are what differs between deployments.
type Values struct {
	Namespace string
	// MaxJobs is the quota of pods.
	MaxJobs int
	// DNS holds the cluster's resolver.
	DNS netip.Prefix
	// Egress is all that a worker may reach, besides DNS and the Pod Identity agent.
	Egress []Destination
	// Supplier is nil where the reference supplier API is not wanted.
	Supplier *Supplier
}

// A Destination is a TCP port in a range of addresses.
type Destination struct {
	Range netip.Prefix
	Port  uint16
}

// Supplier describes the reference supplier API.
type Supplier struct {
	Image string
	// Clients are the addresses that may call it.
	Clients netip.Prefix
	// Catalogue defaults to the demo case's.
	Catalogue supplierapi.Catalogue
}

// SupplierNamespace is apart from the workers', where every pod must be a sandbox and counts against the quota.
func (v Values) SupplierNamespace() string { return v.Namespace + "-supplier" }

var namespaceName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,52}[a-z0-9])?$`)

func (v Values) validate() error {
	var errs []error
	require := func(ok bool, format string, args ...any) {
		if !ok {
			errs = append(errs, fmt.Errorf(format, args...))
		}
	}
	require(namespaceName.MatchString(v.Namespace), "%q cannot name the namespace; use up to 54 lower-case letters, digits and hyphens", v.Namespace)
	require(v.MaxJobs > 0, "the limit on Jobs is %d; give 1 or more", v.MaxJobs)
	require(v.DNS.IsValid(), "the cluster's DNS address is not given")
	for _, d := range v.Egress {
		require(d.Range.IsValid() && d.Port != 0, "the destination %s, port %d, needs both a range and a port", d.Range, d.Port)
	}
	if s := v.Supplier; s != nil {
		require(s.Image != "", "the supplier API's image is not given")
		require(s.Clients.IsValid(), "the range of the supplier API's clients is not given")
	}
	return errors.Join(errs...)
}

//go:embed *.yaml
var files embed.FS

// Render returns one YAML stream, in the order in which to apply it: the launcher's rights come
// after the policy and the quota that bound them.
func Render(v Values) ([]byte, error) {
	if err := v.validate(); err != nil {
		return nil, err
	}
	templates, err := template.New("").Funcs(template.FuncMap{"json": toJSON}).ParseFS(files, "*.yaml")
	if err != nil {
		return nil, err
	}
	names := []string{"namespace.yaml", "admission.yaml", "network.yaml", "launcher.yaml"}
	if v.Supplier != nil {
		names = append(names, "supplier.yaml")
	}
	data := struct {
		Values
		RuntimeClass, ServiceAccount, LauncherGroup, SupplierName, SupplierSecret string
		SupplierPort                                                              int
	}{v, deployment.RuntimeClass, deployment.ServiceAccount, deployment.LauncherGroup, SupplierName, SupplierSecret, SupplierPort}
	var out bytes.Buffer
	for _, name := range names {
		if err := templates.ExecuteTemplate(&out, name, data); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

// toJSON also quotes for YAML, so that a value can never be read as structure.
func toJSON(v any) (string, error) {
	data, err := json.Marshal(v)
	return string(data), err
}
