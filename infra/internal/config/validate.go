package config

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

// A form is the shape that a text must have, and how to say so.
type form struct{ pattern, remedy string }

const (
	principalPattern = `arn:aws:iam::\d{12}:(role|user)/[\w+=,.@/-]+`
	hostPattern      = `([a-z0-9-]+\.)*[a-z0-9-]+`
)

func (f *faults) match(key string, want form, values ...string) {
	pattern := regexp.MustCompile(`^(` + want.pattern + `)$`)
	for _, value := range values {
		if pattern.MatchString(value) {
			continue
		}
		if value == "" {
			f.add(key, "is missing; give %s", want.remedy)
		} else {
			f.add(key, "is %q; give %s", value, want.remedy)
		}
	}
}

// list is match for a key that needs least different values.
func (f *faults) list(key string, least int, want form, values []string) {
	if distinct := slices.Compact(slices.Sorted(slices.Values(values))); len(distinct) < len(values) {
		f.add(key, "repeats a value; give each once")
	} else if len(values) < least {
		f.add(key, "needs at least %d: %s", least, want.remedy)
	}
	f.match(key, want, values...)
}

func (f *faults) between(key string, value, least, most int) {
	if value < least || value > most {
		f.add(key, "is %d; give %d to %d", value, least, most)
	}
}

func (c *Config) validate(f *faults) {
	f.match("schema", form{schema, schema}, c.Schema)
	f.match("name", form{`[a-z][a-z0-9-]{0,18}[a-z0-9]`, "2 to 20 lower-case letters, digits and hyphens, starting with a letter"}, c.Name)
	if regexp.MustCompile(`^(aws|kube-|xn--|sthree-|default$)`).MatchString(c.Name) {
		f.add("name", "is %q, which AWS or Kubernetes reserves; choose another", c.Name)
	}
	f.match("account", form{`\d{12}`, "the account's 12 digits"}, c.Account)
	f.match("region", form{`(af|ap|ca|eu|il|me|mx|sa|us)-[a-z]+-\d`, "a commercial Region, such as us-east-1"}, c.Region)
	f.match("model", form{`none|bedrock:[\w.:/-]+`, "none, or bedrock: and the id or ARN of a model or inference profile"}, c.Model)
	f.match("supplier_api", form{`reference|none|https://` + hostPattern + `(:\d+)?(/[\w./~-]*)?`, "reference, none or an https:// URL"}, c.SupplierAPI)
	if port := c.SupplierPort(); port < 1 || port > 65535 {
		f.add("supplier_api", "has port %d; give 1 to 65535", port)
	}
	f.match("api", form{`iam|tokens`, "iam or tokens"}, c.API)
	f.match("worker.cpu", form{`[1-9]\d*m?`, "whole cores, or thousandths such as 500m"}, c.Worker.CPU)
	f.match("worker.memory", form{`[1-9]\d*[MG]i`, "a size such as 2Gi or 768Mi"}, c.Worker.Memory)
	f.list("alarm_emails", 0, form{`[^@\s]+@[^@\s]+`, "e-mail addresses"}, c.AlarmEmails)
	f.list("controls.dns_allow", 0, form{`(\*\.)?` + hostPattern, "names such as api.example.com or *.example.com"}, c.Controls.DNSAllow)
	f.between("controls.object_lock_days", c.Controls.ObjectLockDays, 0, 36500)
	if len(c.Controls.DNSAllow) > 0 && !c.Controls.DNSFirewall {
		f.add("controls.dns_allow", "does nothing without dns_firewall; turn that on, or remove this")
	}

	switch {
	case (c.Cluster.Create == nil) == (c.Cluster.Existing == nil):
		f.add("cluster", "needs exactly one of create and existing")
	case c.Cluster.Create != nil:
		c.Cluster.Create.validate(f, c.Region)
	default:
		c.Cluster.Existing.validate(f)
		if c.Controls.DNSFirewall {
			f.add("controls.dns_firewall", "would filter every workload in the existing cluster's VPC; turn it off, or use cluster.create")
		}
	}

	c.validateGateway(f)
	c.validateLimits(f)
	if err := c.Settings().Validate(); err != nil && len(f.errs) == 0 {
		f.add("timers", "do not fit: %v", err)
	}
}

func (c *Config) validateLimits(f *faults) {
	f.between("max_jobs", c.MaxJobs, deployment.LeastJobs, 1000)
	f.between("tenant_limit", c.TenantLimit, 1, max(1, c.MaxJobs))
	for _, name := range c.TenantNames() {
		key, tenant := "tenants."+string(name), c.Tenants[name]
		if _, err := run.ParseTenant(string(name)); err != nil {
			f.add(key, "is refused: %v", err)
		}
		if f.lines[key+".limit"] > 0 {
			f.between(key+".limit", tenant.Limit, 1, c.MaxJobs)
		}
		f.list(key+".submitters", 0, form{principalPattern, "ARNs of IAM roles or users"}, tenant.Submitters)
	}
}

// Warnings returns what the file may say, but is seldom meant to.
func (c *Config) Warnings() (warnings []string) {
	for _, name := range c.TenantNames() {
		if len(c.Tenants) > 1 && cmp.Or(c.Tenants[name].Limit, c.TenantLimit) == c.MaxJobs {
			warnings = append(warnings, fmt.Sprintf("tenant %s may take all %d Jobs, and so hold up the others; give it a limit below max_jobs", name, c.MaxJobs))
		}
	}
	return warnings
}

// SandboxVersion reports whether a Kubernetes version, such as 1.37, has the isolated-sandbox runtime class.
func SandboxVersion(version string) bool {
	minor, err := strconv.Atoi(strings.TrimPrefix(version, "1."))
	return err == nil && minor >= 36 && strings.HasPrefix(version, "1.")
}

func (n *NewCluster) validate(f *faults, region string) {
	const key = "cluster.create."
	f.list(key+"admins", 1, form{principalPattern, "ARNs of the IAM roles or users who deploy"}, n.Admins)
	if n.Zones != nil {
		f.list(key+"zones", LeastZones, form{regexp.QuoteMeta(region) + `[a-z]`, "Availability Zones of " + region}, n.Zones)
	}
	if !SandboxVersion(n.Version) {
		f.add(key+"version", "is %q; isolated-sandbox needs 1.36 or later", n.Version)
	}
	if p, err := netip.ParsePrefix(n.CIDR); err != nil || !p.Addr().Is4() || !p.Addr().IsPrivate() || p.Bits() != 16 || p != p.Masked() {
		f.add(key+"cidr", "is %q; give a private /16, such as 10.60.0.0/16", n.CIDR)
	}
	if len(n.APIAccess) == 0 {
		f.add(key+"api_access", "is missing; give the public addresses that you deploy from, such as [203.0.113.7/32]")
	}
	for _, cidr := range n.APIAccess {
		if p, err := netip.ParsePrefix(cidr); err != nil || !p.Addr().Is4() || p.Addr().IsPrivate() || p != p.Masked() {
			f.add(key+"api_access", "has %q; give public IPv4 ranges, such as 203.0.113.7/32", cidr)
		}
	}
}

func (e *ExistingCluster) validate(f *faults) {
	const key, id = "cluster.existing.", `-([0-9a-f]{8}|[0-9a-f]{17})`
	f.match(key+"name", form{`[0-9A-Za-z][\w-]{0,99}`, "the cluster's name in EKS"}, e.Name)
	f.match(key+"vpc", form{"vpc" + id, "the id of the cluster's VPC"}, e.VPC)
	f.list(key+"subnets", 2, form{"subnet" + id, "ids of private subnets, each in a different zone"}, e.Subnets)
	f.match(key+"security_group", form{"sg" + id, "the id of the cluster security group"}, e.SecurityGroup)
	f.match(key+"s3_endpoint", form{"|vpce" + id, "the id of the S3 gateway endpoint that the nodes use"}, e.S3Endpoint)
}
