package deployment

import (
	"log/slog"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/ident"
)

// MetricNamespace holds every metric. Each has the one dimension MetricDimension, whose value is Settings.Name.
const (
	MetricNamespace = "bidproof"
	MetricDimension = "Deployment"
)

// A Metric is a count, unless its name ends in Milliseconds.
type Metric string

// The metrics.
const (
	RunsStarted         Metric = "RunsStarted"
	RunsRecommended     Metric = "RunsRecommended"
	RunsNeedReview      Metric = "RunsNeedReview"
	RunsTechnicalRanked Metric = "RunsTechnicalRanked"
	RunsNoAward         Metric = "RunsNoAward"
	RunsInvalid         Metric = "RunsInvalid"
	RunsFailed          Metric = "RunsFailed"
	JobsStarted         Metric = "JobsStarted"
	JobsFailed          Metric = "JobsFailed"
	GateRejections      Metric = "GateRejections"
	DeadLetters         Metric = "DeadLetters"
	Decisions           Metric = "Decisions"
	ModelTokens         Metric = "ModelTokens"
	RunDuration         Metric = "RunMilliseconds"
	// GatewayDenials counts the requests that the gateway did not let through, the runs' probes among them.
	GatewayDenials Metric = "GatewayDenials"
)

// Duration names the metric of how long one call of p took, such as gatesMilliseconds.
func (p Part) Duration() Metric { return Metric(p) + "Milliseconds" }

// RunLog adds the fields by which a run's records are found.
func RunLog(log *slog.Logger, t ident.Tenant, batch, id ident.ID) *slog.Logger {
	return log.With("tenant", t, "batch_id", batch, "run_id", id)
}

// Metrics are the values that one log record carries.
type Metrics map[Metric]int64

// Emit logs a record that CloudWatch also reads as metrics, in its embedded metric format.
// Ids stay fields of the record: as dimensions each would be a metric to pay for.
func (s Settings) Emit(log *slog.Logger, message string, metrics Metrics, args ...any) {
	type definition struct {
		Name Metric
		Unit string
	}
	type directive struct {
		Namespace  string
		Dimensions [][]string
		Metrics    []definition
	}
	d := directive{Namespace: MetricNamespace, Dimensions: [][]string{{MetricDimension}}}
	for name, value := range metrics {
		unit := "Count"
		if strings.HasSuffix(string(name), "Milliseconds") {
			unit = "Milliseconds"
		}
		d.Metrics = append(d.Metrics, definition{name, unit})
		args = append(args, string(name), value)
	}
	log.Info(message, append(args, MetricDimension, s.Name, "_aws", struct {
		Timestamp         int64
		CloudWatchMetrics []directive
	}{time.Now().UnixMilli(), []directive{d}})...)
}
