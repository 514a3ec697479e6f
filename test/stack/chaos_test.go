//go:build stack

package stack_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"
	corev1 "k8s.io/api/core/v1"

	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// shortRun is enough cases for the default seed to deal every fault.
const shortRun = 19

var (
	faultCases = flag.Int("fault-cases", shortRun, "how many cases the fault run drops")
	faultSeed  = flag.Uint64("fault-seed", 1, "deals the faults; the order of concurrent calls is not seeded")
)

// noise is the share of the other calls to AWS whose first try fails.
const noise = 0.02

// A victim is one case, under a tenant of its own, with the faults that it was dealt.
type victim struct {
	*harness.Tenant
	upload deployment.Upload
	hand   []*dealt
	// cause is what its failure must say. It is empty where there must be a report.
	cause string
}

// A dealt fault lets skip calls pass, and then strikes count of them, or all if count is 0.
type dealt struct {
	fault
	skip, count, seen, struck int
	share                     float64
}

// A storm decides which calls are struck. It is also the supplier API, so that the drafts can be counted.
type storm struct {
	t        *testing.T
	supplier *supplierapi.Server

	mu      sync.Mutex
	random  *rand.Rand
	victims []*victim
	runs    map[string]*victim
	noisy   int
}

// This runs alone, since calls that name no tenant are struck too.
func TestEveryCaseEndsOnceUnderSeededFaults(t *testing.T) {
	awaitIdle(t)
	s := &storm{
		t: t, random: rand.New(rand.NewPCG(*faultSeed, 0)), runs: map[string]*victim{},
		supplier: supplierapi.NewServer(harness.SupplierKey, harness.AuditKey, supplierapi.DemoCatalogue()),
	}
	s.deal(*faultCases)
	stack.Intercept(t, s.intercept)
	for i, v := range s.victims {
		if behind := i - 3*stack.Settings[deployment.Admit].MaxJobs; behind >= 0 { // enough for a backlog; moto slows with more
			stack.Ended(t, s.victims[behind].upload.ExecutionName())
		}
		upload := v.Drop("rfp")
		s.mu.Lock()
		v.upload, s.runs[string(upload.Batch())] = upload, v
		s.mu.Unlock()
	}
	for _, v := range s.victims {
		v.Outcome(v.upload)
	}
	awaitIdle(t)

	failures := 0
	for _, v := range s.victims {
		o := v.Outcome(v.upload)
		if !o.Published() {
			failures++
		}
		t.Run(string(v.Name), func(t *testing.T) { s.judge(t, v, o) })
	}
	t.Logf("seed %d: %d cases, %d of them recorded failures, under %d blows", *faultSeed, len(s.victims), failures, s.tally())
}

// judge holds one case against what its faults allow.
func (s *storm) judge(t *testing.T, v *victim, o *harness.Outcome) {
	story, missed := s.story(v)
	if missed { // else a fault whose aim no longer matches would pass for one that was survived
		t.Errorf("%s: a fault never struck", story)
	}
	if executions, results := v.Executions(), v.Results(); len(executions) != 1 || len(results) != 1 {
		t.Errorf("%s: got the executions %v and the results %v, want one of each", story, executions, results)
	}
	if drafts := len(s.supplier.Drafts(o.RunID)); drafts > 1 || o.Published() && drafts == 0 {
		t.Errorf("%s: the supplier API holds %d drafts", story, drafts)
	}
	if spared := slices.DeleteFunc(stack.Pods.Of(v.Name), wasKilled); len(spared) > 1 {
		t.Errorf("%s: %d pods were not killed, and one was enough", story, len(spared))
	}
	switch {
	case o.Published() != (v.cause == ""):
		t.Errorf("%s: the run is %s: %v", story, o.Status, o.Error)
	case o.Published():
		verify(t, o.Recommends(t, "northstar"))
	case !strings.Contains(o.Error.Message, v.cause):
		t.Errorf("%s: the failure does not say %q: %v", story, v.cause, o.Error)
	default:
		t.Logf("%s: %s: %.300s", story, o.Error.Code, o.Error.Message)
	}
}

func wasKilled(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.State.Terminated != nil && c.State.Terminated.ExitCode == 137
	})
}

// awaitIdle waits until no execution is running, and no function.
func awaitIdle(t testing.TB) {
	harness.Await(t, "the pipeline to be idle", func() bool {
		running := harness.Must(sfn.NewFromConfig(stack.Admin).ListExecutions(t.Context(), &sfn.ListExecutionsInput{
			StateMachineArn: new(stack.Settings[deployment.Intake].StateMachine), StatusFilter: types.ExecutionStatusRunning,
		}))(t)
		return len(running.Executions) == 0 && !stack.Delivering()
	})
}

// deal gives every fourth case a doom, and each of the others two passing faults. It goes through
// shuffled decks, so that a short run uses them all.
func (s *storm) deal(cases int) {
	var deck []fault
	draw := func(v *victim) fault {
		fits := func(f fault) bool { return len(v.hand) == 0 || f.target != v.hand[0].target }
		if !slices.ContainsFunc(deck, fits) {
			all := passingFaults()
			s.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			deck = append(deck, all...)
		}
		i := slices.IndexFunc(deck, fits)
		f := deck[i]
		deck = slices.Delete(deck, i, i+1)
		return f
	}
	give := func(v *victim, f fault) {
		v.hand = append(v.hand, &dealt{fault: f, skip: s.random.IntN(f.spread), count: min(f.most, 1+s.random.IntN(f.most+1)), share: s.random.Float64()})
	}
	for i := range cases {
		v := &victim{Tenant: stack.Tenant(s.t, fmt.Sprintf("victim-%04d", i))}
		if i%4 == 0 {
			d := dooms()[i/4%len(dooms())]
			v.cause = d.cause
			give(v, d.fault)
		} else {
			give(v, draw(v))
			give(v, draw(v))
		}
		s.victims = append(s.victims, v)
	}
}

var victimName = regexp.MustCompile(`victim-(\d{4})`)

// about returns the cases that a call concerns. Only a batch of events concerns several.
func (s *storm) about(c *harness.Call) (victims []*victim) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if calling("supplier:")(c) {
		id, _, _ := strings.Cut(c.Request.Header.Get(supplierapi.RequestIDHeader)+c.Request.URL.Query().Get("prefix"), "-")
		if v := s.runs[id]; v != nil {
			return []*victim{v}
		}
		return nil
	}
	text := c.Resource + string(c.Body)
	if c.By != nil {
		text = string(c.By.Tenant) + text
	}
	for _, name := range victimName.FindAllStringSubmatch(text, -1) {
		i, _ := strconv.Atoi(name[1])
		if !slices.Contains(victims, s.victims[i]) {
			victims = append(victims, s.victims[i])
		}
	}
	return victims
}

// due counts a call that d aims at, and reports whether to strike it.
func (s *storm) due(d *dealt) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d.seen++; d.seen <= d.skip || d.count != 0 && d.struck == d.count {
		return false
	}
	d.struck++
	return true
}

// jam fails the first try of some calls, at random.
func (s *storm) jam(c *harness.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.By != nil && !calling("sqs:")(c) && strings.HasPrefix(c.Request.Header.Get("Amz-Sdk-Request"), "attempt=1;") && s.random.Float64() < noise {
		s.noisy++
		refuse(blow{Call: c, share: s.random.Float64()})
	}
}

// intercept lays each fault that aims at c around the next, so that a batch of events meets those of all its cases.
func (s *storm) intercept(c *harness.Call, send func(context.Context)) {
	if calling("supplier:")(c) {
		send = func(ctx context.Context) {
			r := httptest.NewRequestWithContext(ctx, c.Request.Method, c.Request.RequestURI, bytes.NewReader(c.Body))
			r.Header, c.Reply = c.Request.Header, httptest.NewRecorder()
			s.supplier.ServeHTTP(c.Reply, r)
		}
	}
	victims := s.about(c)
	for _, v := range victims {
		for _, d := range v.hand {
			inner := send
			send = func(ctx context.Context) {
				if c.Reply = nil; d.aim(c) && s.due(d) {
					d.strike(blow{c, s.t, inner, d.share})
				}
				if c.Reply == nil {
					inner(ctx)
				}
			}
		}
	}
	if len(victims) == 0 {
		s.jam(c)
	}
	if c.Reply == nil {
		send(c.Request.Context())
	}
}

func (s *storm) story(v *victim) (story string, missed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var parts []string
	for _, d := range v.hand {
		parts = append(parts, fmt.Sprintf("%s (%d times after %d calls)", d.name, d.struck, d.skip))
		missed = missed || d.struck == 0
	}
	return fmt.Sprintf("run %s, where %s", v.upload.Batch(), strings.Join(parts, " and ")), missed
}

// tally logs how often each fault struck, and returns the sum.
func (s *storm) tally() (sum int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	blows := map[string]int{}
	for _, v := range s.victims {
		for _, d := range v.hand {
			blows[d.name] += d.struck
		}
	}
	if all := len(passingFaults()) + len(dooms()); len(blows) < all && len(s.victims) >= shortRun && *faultSeed == 1 {
		s.t.Errorf("only %d of the %d faults were dealt; raise shortRun", len(blows), all)
	}
	blows["a call that names no case fails once"] = s.noisy
	for _, name := range slices.Sorted(maps.Keys(blows)) {
		s.t.Logf("%4d × %s", blows[name], name)
		sum += blows[name]
	}
	return sum
}
