package deployment

// MetricNamespace holds every metric. Each has the one dimension MetricDimension, whose value is Settings.Name.
const (
	MetricNamespace = "bidproof"
	MetricDimension = "Deployment"
)

// A Metric is a count, unless its name ends in Milliseconds.
type Metric string

// The metrics.
const (
	RunsStarted     Metric = "RunsStarted"
	RunsRecommended Metric = "RunsRecommended"
	RunsNeedReview  Metric = "RunsNeedReview"
	RunsNoAward     Metric = "RunsNoAward"
	RunsInvalid     Metric = "RunsInvalid"
	RunsFailed      Metric = "RunsFailed"
	JobsStarted     Metric = "JobsStarted"
	JobsFailed      Metric = "JobsFailed"
	GateRejections  Metric = "GateRejections"
	DeadLetters     Metric = "DeadLetters"
	Decisions       Metric = "Decisions"
	ModelTokens     Metric = "ModelTokens"
	RunDuration     Metric = "RunMilliseconds"
	// GatewayDenials counts the requests that the gateway did not let through, the runs' probes among them.
	GatewayDenials Metric = "GatewayDenials"
)

// Duration names the metric of how long one call of p took, such as gatesMilliseconds.
func (p Part) Duration() Metric { return Metric(p) + "Milliseconds" }
