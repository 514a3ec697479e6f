// Package deployment is what the CDK app, the functions, the pod, the command line and the tests
// must agree on: names, settings and the layout of the buckets. It imports no SDK.
//
// settings.go is what a deployment chooses, and environment.go how each part receives it. keys.go lays out the buckets.
// The other files each name the pieces of one thing: the functions, the cluster, the gateway, the API or the metrics.
package deployment

import "time"

// A Part is a program that takes settings. A function's Part is also its folder under lambdas/.
type Part string

// The parts. Worker is the pod; the others are functions.
const (
	Intake    Part = "intake"
	Admit     Part = "admit"
	Launch    Part = "launch"
	Correlate Part = "correlate"
	Gates     Part = "gates"
	Publish   Part = "publish"
	Record    Part = "record"
	Decide    Part = "decide"
	API       Part = "api"
	Authorize Part = "authorize"
	Worker    Part = "worker"
)

// A Queue is an SQS queue. Each has a dead-letter queue.
type Queue string

// The queues.
const (
	// IntakeQueue takes the inbox's "Object Created" events from EventBridge.
	IntakeQueue Queue = "intake"
	// WorkQueue takes the state machine's tasks. It is FIFO, with content-based deduplication.
	WorkQueue Queue = "work"
	// EndedQueue takes the events of executions that reach one of EndedStatuses.
	EndedQueue Queue = "ended"
)

// DeadLetters returns q's dead-letter queue.
func (q Queue) DeadLetters() Queue { return q + "-dead" }

// MaxReceives is how often a message is delivered before it is a dead letter. A delivery that Lambda throttles counts too.
const MaxReceives = 5

// EndedStatuses are the ends of an execution that leave its runs without a result.
func EndedStatuses() []string { return []string{"FAILED", "TIMED_OUT", "ABORTED"} }

// A Function is one Lambda and what triggers it.
type Function struct {
	Name     Part
	Timeout  time.Duration
	MemoryMB int
	// Queues are its event sources, each with ReportBatchItemFailures.
	Queues    []Queue
	BatchSize int
	// Concurrency bounds its invocations from each queue, so that a burst of messages leaves the account's quota to the other functions.
	Concurrency int
	// Task is set where the state machine calls it.
	Task bool
}

// Visibility is the visibility timeout of f's queues. Lambda asks for six timeouts, within which it tries a throttled function again.
func (f Function) Visibility() time.Duration { return 6 * f.Timeout }

// Functions lists every Lambda.
func (s Settings) Functions() []Function {
	const short, long = 2 * time.Minute, 10 * time.Minute // admit and publish copy each of up to tender.MaxBids files
	recorded := []Queue{EndedQueue, IntakeQueue.DeadLetters(), WorkQueue.DeadLetters()}
	functions := []Function{
		{Name: Intake, Timeout: 30 * time.Second, MemoryMB: 128, Queues: []Queue{IntakeQueue}, BatchSize: 10, Concurrency: 5},
		{Name: Admit, Timeout: long, MemoryMB: 512, Task: true},
		{Name: Launch, Timeout: s.Timers.Launch, MemoryMB: 512, Queues: []Queue{WorkQueue}, BatchSize: 1, Concurrency: s.MaxJobs},
		{Name: Correlate, Timeout: short, MemoryMB: 1024, Task: true},
		{Name: Gates, Timeout: short, MemoryMB: 1769, Task: true},
		{Name: Publish, Timeout: long, MemoryMB: 1769, Task: true},
		{Name: Record, Timeout: 5 * time.Minute, MemoryMB: 256, Queues: recorded, BatchSize: 1, Concurrency: 2},
		{Name: Decide, Timeout: 29 * time.Second, MemoryMB: 512},
		{Name: API, Timeout: 29 * time.Second, MemoryMB: 1769},
	}
	if s.APITokens {
		functions = append(functions, Function{Name: Authorize, Timeout: 10 * time.Second, MemoryMB: 128})
	}
	return functions
}
