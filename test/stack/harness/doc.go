//go:build stack

// Package harness deploys the synthesized template onto moto, MinIO and the node that stack.sh has
// started, and supplies only the glue that AWS has between them: Lambda and its queue pollers, the load
// balancers, access entries and Pod Identity. To deploy one more type of resource, add a line to provision.go.
//
// The servers' versions are pinned in ../servers/conda.txt, and they are installed in STACK_TOOLS. Each checkout,
// or each STACK_DIR, has a stack of its own. To work on one test:
//
//	make stack-up stack-build       # the node stays up; build again after changing the product
//	make stack-run STACK_PACKAGES=./test/stack RUN=Duplicate STACK_FLAGS=-v
//	test/stack/stack.sh run kubectl --kubeconfig build/stack/node/kubeconfig get pods -A
//	make stack-down
//
// Each stack-run starts moto and MinIO afresh. The logs are in build/stack/run and build/stack/node.
//
// Tests share one deployment and run in parallel. Each takes a [Stack.Tenant] of its own, and waits on conditions, never
// for a time. [Tenant.Outcome] demands exactly one published run or one recorded failure, and [Stack.Intercept]
// delays, repeats or answers a call.
//
// Where the glue differs from AWS: a session's tags are written into its policy, since MinIO has none; a failed
// message comes again after a second; and an EKS token's role is read, but not its signature or its age.
package harness
