package stacks

import (
	"time"

	cw "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

const period = 5 * time.Minute

func metric(namespace, name, statistic, label, dimension string, value *string) cw.Metric {
	return cw.NewMetric(&cw.MetricProps{
		Namespace: &namespace, MetricName: &name, Statistic: &statistic, Label: &label,
		DimensionsMap: &map[string]*string{dimension: value}, Period: duration(period),
	})
}

// emitted is a metric that the functions write.
func (p *pipeline) emitted(name deployment.Metric, statistic string) cw.Metric {
	return metric(deployment.MetricNamespace, string(name), statistic, string(name), deployment.MetricDimension, &p.cfg.Name)
}

func (p *pipeline) totals(names ...deployment.Metric) (metrics []cw.IMetric) {
	for _, name := range names {
		metrics = append(metrics, p.emitted(name, "Sum"))
	}
	return metrics
}

func (p *pipeline) queued(name string, queues ...deployment.Queue) (metrics []cw.IMetric) {
	for _, q := range queues {
		metrics = append(metrics, metric("AWS/SQS", name, "Maximum", string(q), "QueueName", p.queues[q].QueueName()))
	}
	return metrics
}

const (
	waiting  = "ApproximateNumberOfMessagesVisible"
	inFlight = "ApproximateNumberOfMessagesNotVisible"
	oldest   = "ApproximateAgeOfOldestMessage"
)

func (p *pipeline) addAlarms() {
	type alarm struct {
		name    string
		metric  cw.IMetric
		atLeast float64
		meaning string
	}
	age := func(q deployment.Queue) cw.IMetric { return p.queued(oldest, q)[0] }
	executions := func(name string) cw.IMetric {
		return metric("AWS/States", name, "Sum", name, "StateMachineArn", &p.settings.StateMachine)
	}
	const stuck = 15 * 60
	const unrecorded = 3 * stuck // one try that fails hides a message from the record function for half an hour
	alarms := []alarm{
		{"runs-failed", p.emitted(deployment.RunsFailed, "Sum"), 1, "A run failed. Its cause is under failures/ in the reports bucket."},
		// These two do not depend on the event of an ended execution, which AWS may fail to deliver.
		{"executions-failed", executions("ExecutionsFailed"), 1, "An execution failed. Mend the cause, and redrive it."},
		{"executions-aborted", executions("ExecutionsAborted"), 1, "Someone stopped an execution."},
		{"gate-rejections", p.emitted(deployment.GateRejections, "Sum"), 1, "The gates refused a worker's evidence."},
		{"dead-letters", p.emitted(deployment.DeadLetters, "Sum"), 1, "A message could not be handled, and was recorded as a failure."},
		{"intake-stuck", age(deployment.IntakeQueue), stuck, "Uploads are not starting executions."},
		{"work-stuck", age(deployment.WorkQueue), (p.settings.Timers.State / 4).Seconds(), "Work has waited a quarter of the time that it may."},
		{"ended-stuck", age(deployment.EndedQueue), unrecorded, "Failed executions are not being recorded."},
		// The record function drains the next two, so their depth says little.
		{"intake-dead-stuck", age(deployment.IntakeQueue.DeadLetters()), unrecorded, "Dead letters of the intake queue are not being recorded."},
		{"work-dead-stuck", age(deployment.WorkQueue.DeadLetters()), p.settings.Timers.State.Seconds() / 4, "Dead letters of the work queue are not being recorded."},
		{"ended-dead", p.queued(waiting, deployment.EndedQueue.DeadLetters())[0], 1, "A failed execution could not be recorded, so its run has no result."},
	}

	// CloudWatch cannot publish to a topic under the AWS-managed key, and an alarm holds no customer's data.
	topic := p.addTopic("alarms", p.dataKey)
	topic.AddToResourcePolicy(allow("sns:Publish", *topic.TopicArn()).
		when("ArnLike", "aws:SourceArn", p.cfg.ARN("cloudwatch", "alarm:"+p.cfg.Named("*"))).to(service("cloudwatch")))
	for _, address := range p.cfg.AlarmEmails {
		awssns.NewSubscription(topic, &address, &awssns.SubscriptionProps{Topic: topic, Protocol: awssns.SubscriptionProtocol_EMAIL, Endpoint: &address})
	}
	for _, a := range alarms {
		made := cw.NewAlarm(p.Stack, new(a.name+"Alarm"), &cw.AlarmProps{
			AlarmName: new(p.cfg.Named(a.name)), AlarmDescription: &a.meaning, Metric: a.metric, Threshold: &a.atLeast,
			EvaluationPeriods: number(1), TreatMissingData: cw.TreatMissingData_NOT_BREACHING,
		})
		made.Node().DefaultChild().(cw.CfnAlarm).SetAlarmActions(&[]*string{topic.TopicArn()})
	}
}

func (p *pipeline) addDashboard() {
	var durations, errors []cw.IMetric
	for _, f := range p.settings.Functions() {
		durations = append(durations, p.emitted(f.Name.Duration(), "p90"))
		errors = append(errors, metric("AWS/Lambda", "Errors", "Sum", string(f.Name), "FunctionName", p.functions[f.Name].FunctionName()))
	}
	var dead []deployment.Queue
	for _, q := range liveQueues() {
		dead = append(dead, q.DeadLetters())
	}
	graphs := []struct {
		title   string
		metrics []cw.IMetric
	}{
		{"Backlog", p.queued(waiting, liveQueues()...)},
		{"Age of the backlog, seconds", p.queued(oldest, liveQueues()...)},
		{"Jobs running", p.queued(inFlight, deployment.WorkQueue)},
		{"Outcomes", p.totals(deployment.RunsRecommended, deployment.RunsNeedReview, deployment.RunsNoAward, deployment.RunsTechnicalRanked, deployment.RunsInvalid, deployment.RunsFailed)},
		{"Stage durations, p90", append(durations, p.emitted(deployment.RunDuration, "p90"))},
		{"Runs and Jobs", p.totals(deployment.RunsStarted, deployment.JobsStarted, deployment.JobsFailed)},
		{"Gate rejections", p.totals(deployment.GateRejections)},
		{"Gateway denials, with the runs' probes", p.totals(deployment.GatewayDenials)},
		{"Dead letters", append(p.totals(deployment.DeadLetters), p.queued(waiting, dead...)...)},
		{"Function errors", errors},
		{"Model tokens", p.totals(deployment.ModelTokens)},
	}
	var widgets []cw.IWidget
	for _, g := range graphs {
		widgets = append(widgets, cw.NewGraphWidget(&cw.GraphWidgetProps{Title: &g.title, Left: &g.metrics, Width: number(8)}))
	}
	cw.NewDashboard(p.Stack, new("Dashboard"), &cw.DashboardProps{DashboardName: &p.cfg.Name, Widgets: &[]*[]cw.IWidget{&widgets}})
}
