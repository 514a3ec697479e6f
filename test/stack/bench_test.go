//go:build stack

package stack_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// A leg is a part of a run, from the end of the one before.
type leg struct {
	name string
	end  time.Time
}

// legsOf splits one run, given its calls.
func legsOf(b *testing.B, calls []*harness.Call) []leg {
	first := func(match func(*harness.Call) bool) *harness.Call {
		i := slices.IndexFunc(calls, match)
		if i < 0 {
			b.Fatal("the run lacks a call that ends a leg")
		}
		return calls[i]
	}
	pod := first(byPod(""))
	exit, _ := stack.Pods.Ended(pod.By.Pod)
	return []leg{
		{"event", first(invoking(deployment.Intake)).Began},
		{"intake", first(invoking(deployment.Admit)).Began},
		{"admit", first(invoking(deployment.Admit)).Ended},
		{"queue", first(invoking(deployment.Launch)).Began},
		{"pod-start", pod.Began},
		{"work", first(writing("/out/" + pipeline.ManifestFile)).Ended},
		{"pod-exit", exit},
		{"collect", first(calling("states:SendTaskSuccess")).Began},
		{"correlate", first(invoking(deployment.Correlate)).Ended},
		{"gates", first(invoking(deployment.Gates)).Ended},
		{"publish", first(invoking(deployment.Publish)).Ended},
	}
}

// quotas group the calls as AWS's quotas and prices do.
var quotas = []struct {
	name    string
	actions []string
}{
	{"writes to S3", []string{"s3:PutObject"}},
	{"reads or listings in S3", []string{"s3:GetObject", "s3:GetObjectVersion", "s3:ListBucket"}},
	{"function calls", []string{"lambda:InvokeFunction"}},
	{"model calls", []string{"bedrock:InvokeModel"}},
	{"signatures", []string{"kms:Sign"}},
	{"writes to the gateway's table", []string{"dynamodb:PutItem", "dynamodb:UpdateItem"}},
}

// Cases go one at a time, after one that pays for the cold starts. The legs add up to the total.
func BenchmarkUploadToReport(b *testing.B) {
	n := stack.Tenant(b, "timed")
	timeOne(b, n)
	var order []leg
	var total, lag time.Duration
	spent, made := map[string]time.Duration{}, map[string]int{}
	for b.Loop() {
		at, calls := timeOne(b, n)
		order = legsOf(b, calls)
		for _, l := range order {
			spent[l.name] += l.end.Sub(at)
			total += l.end.Sub(at)
			at = l.end
		}
		for _, c := range calls {
			made[c.Action]++
		}
		lag += phaseLag(b, calls[slices.IndexFunc(calls, byPod(""))].By.Pod)
	}

	runs := float64(b.N)
	b.ReportMetric(float64(total)/runs, "ns/op")
	for _, l := range order {
		b.Logf("%-10s %5.0f ms %3.0f%%", l.name, 1000*spent[l.name].Seconds()/runs, 100*float64(spent[l.name])/float64(total))
	}
	b.Logf("%-10s %5.0f ms", "total", 1000*total.Seconds()/runs)
	b.Logf("The pod's phase, which no leg waits for, changed %.0f ms after pod-exit. A case made:", 1000*lag.Seconds()/runs)
	for _, q := range quotas {
		calls := 0
		for _, action := range q.actions {
			calls += made[action]
			delete(made, action)
		}
		b.Logf("%5.1f %s", float64(calls)/runs, q.name)
	}
	delete(made, "sqs:ReceiveMessage") // the harness's own polling
	for _, action := range slices.Sorted(maps.Keys(made)) {
		b.Logf("%5.1f × %s", float64(made[action])/runs, action)
	}
}

// timeOne returns when a case's upload ended, and the calls that took it to its report.
func timeOne(b *testing.B, n *harness.Tenant) (uploaded time.Time, calls []*harness.Call) {
	began := time.Now()
	upload := n.Drop("rfp")
	uploaded = time.Now()
	// The calls are watched, since asking moto would slow it.
	harness.Await(b, "publish", func() bool {
		calls = stack.Calls(func(c *harness.Call) bool { return c.Began.After(began) })
		return slices.ContainsFunc(calls, invoking(deployment.Publish))
	})
	n.Outcome(upload).Recommends(b, "northstar")
	awaitIdle(b)
	return uploaded, calls
}

// phaseLag also keeps one pod's teardown out of the next case's time.
func phaseLag(b *testing.B, pod string) time.Duration {
	var exit, phase time.Time
	harness.Await(b, "the pod's last phase", func() bool {
		exit, phase = stack.Pods.Ended(pod)
		return !phase.IsZero()
	})
	return phase.Sub(exit)
}
