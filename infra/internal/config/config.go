// Package config reads the one file that describes a deployment, and derives every name from it.
package config

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

// schema names the format of the file.
const schema = "bidproof/infra/1"

// The values of Config.SupplierAPI that are not a URL.
const (
	ReferenceSupplier = "reference"
	NoSupplier        = "none"
)

// A Config is one deployment, with its defaults filled in.
type Config struct {
	Schema      string                `yaml:"schema"`
	Name        string                `yaml:"name"`
	Account     string                `yaml:"account"`
	Region      string                `yaml:"region"`
	Cluster     Cluster               `yaml:"cluster"`
	Worker      Worker                `yaml:"worker"`
	Model       string                `yaml:"model"`
	SupplierAPI string                `yaml:"supplier_api"`
	API         string                `yaml:"api"`
	Gateway     Gateway               `yaml:"gateway"`
	MaxJobs     int                   `yaml:"max_jobs"`
	TenantLimit int                   `yaml:"tenant_limit"`
	Tenants     map[run.Tenant]Tenant `yaml:"tenants"`
	Timers      Timers                `yaml:"timers"`
	AlarmEmails []string              `yaml:"alarm_emails"`
	Controls    Controls              `yaml:"controls"`
}

// A Cluster has exactly one of its fields set.
type Cluster struct {
	Create   *NewCluster      `yaml:"create"`
	Existing *ExistingCluster `yaml:"existing"`
}

// A NewCluster is an Auto Mode cluster in a VPC of its own.
type NewCluster struct {
	Admins    []string `yaml:"admins"`
	APIAccess []string `yaml:"api_access"`
	Version   string   `yaml:"version"`
	CIDR      string   `yaml:"cidr"`
	// Zones is nil where the file leaves them to deploy, which asks the account.
	Zones []string `yaml:"zones"`
}

// An ExistingCluster is described here because synthesis looks nothing up. Deploy holds it against EKS.
type ExistingCluster struct {
	Name          string   `yaml:"name"`
	VPC           string   `yaml:"vpc"`
	Subnets       []string `yaml:"subnets"`
	SecurityGroup string   `yaml:"security_group"`
	S3Endpoint    string   `yaml:"s3_endpoint"`
	NoVM          bool     `yaml:"no_vm"`
}

// Worker sizes the pod, and so its VM.
type Worker struct {
	CPU    string `yaml:"cpu"`
	Memory string `yaml:"memory"`
}

// A Tenant has a role that Submitters may assume. With none named, the account's own IAM policies decide.
type Tenant struct {
	Limit      int      `yaml:"limit"`
	Submitters []string `yaml:"submitters"`
}

// Timers are deployment.Timers under the file's keys.
type Timers struct {
	SourceWait time.Duration `yaml:"source_wait"`
	Pull       time.Duration `yaml:"pull"`
	Worker     time.Duration `yaml:"worker"`
	Job        time.Duration `yaml:"job"`
	Launch     time.Duration `yaml:"launch"`
	Visibility time.Duration `yaml:"visibility"`
	JobTTL     time.Duration `yaml:"job_ttl"`
	State      time.Duration `yaml:"state"`
}

// Controls are off by default, because each has a cost or a conflict.
type Controls struct {
	DNSFirewall    bool     `yaml:"dns_firewall"`
	DNSAllow       []string `yaml:"dns_allow"`
	CustomerKey    bool     `yaml:"customer_key"`
	CloudTrail     bool     `yaml:"cloudtrail"`
	GuardDuty      bool     `yaml:"guardduty"`
	WAF            bool     `yaml:"waf"`
	ObjectLockDays int      `yaml:"object_lock_days"`
}

func defaults() *Config {
	s := deployment.Defaults()
	return &Config{
		Schema: schema, Name: s.Name, Worker: Worker{s.CPU, s.Memory}, Model: s.Model,
		API: "iam", SupplierAPI: NoSupplier, Gateway: Gateway{Enabled: true}, MaxJobs: s.MaxJobs, Timers: Timers(s.Timers),
	}
}

// complete fills in the defaults that depend on other keys. given has the line of each key in the file.
func (c *Config) complete(given map[string]int) {
	if given["tenant_limit"] == 0 {
		c.TenantLimit = max(1, c.MaxJobs*4/5)
	}
	tenants := map[run.Tenant]Tenant{run.DefaultTenant: {}}
	maps.Copy(tenants, c.Tenants)
	c.Tenants = tenants
	if n := c.Cluster.Create; n != nil {
		n.Version, n.CIDR = cmp.Or(n.Version, "1.37"), cmp.Or(n.CIDR, "10.60.0.0/16")
	}
}

// TenantNames lists the tenants in order.
func (c *Config) TenantNames() []run.Tenant { return slices.Sorted(maps.Keys(c.Tenants)) }

// Settings returns all that follows from the file alone. The image, the topic, the keys and the
// reference supplier's address are known only to the stacks.
func (c *Config) Settings() deployment.Settings {
	s := deployment.Settings{
		Name: c.Name, InboxBucket: c.Bucket("inbox"), WorkBucket: c.Bucket("work"), ReportsBucket: c.Bucket("reports"),
		StateMachine: c.ARN("states", "stateMachine:"+c.Name), Cluster: c.Name, Namespace: c.Name,
		CPU: c.Worker.CPU, Memory: c.Worker.Memory, WorkerRole: c.Named(string(deployment.Worker)), Model: c.Model,
		MaxJobs: c.MaxJobs, TenantLimit: c.TenantLimit, TenantLimits: map[run.Tenant]int{}, Timers: deployment.Timers(c.Timers),
	}
	s.TenantRole, s.APITokens = c.RoleARN(APITenantRole), c.API == "tokens"
	if e := c.Cluster.Existing; e != nil {
		s.Cluster, s.NoVM = e.Name, e.NoVM
	}
	if c.SupplierAPI != NoSupplier {
		s.SupplierURL, s.SupplierSecret, s.AuditSecret = c.SupplierAPI, c.Name+"/supplier", c.Name+"/audit"
	}
	for name, tenant := range c.Tenants {
		if tenant.Limit != 0 {
			s.TenantLimits[name] = tenant.Limit
		}
	}
	return s
}

// SupplierHost returns the host of the operator's own supplier API, or "" where there is none.
func (c *Config) SupplierHost() string { return c.supplierURL().Hostname() }

// SupplierPort returns the port on which the supplier API is called.
func (c *Config) SupplierPort() int {
	if port, err := strconv.Atoi(c.supplierURL().Port()); err == nil {
		return port
	}
	return 443
}

func (c *Config) supplierURL() *url.URL {
	if u, err := url.Parse(c.SupplierAPI); err == nil {
		return u
	}
	return &url.URL{}
}
