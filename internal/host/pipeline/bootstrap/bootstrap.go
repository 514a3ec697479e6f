// Package bootstrap runs a handler as a Lambda function.
package bootstrap

import (
	"context"
	"log/slog"
	"os"
	"runtime/debug"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// A Handler answers one event. An error means that the infrastructure failed, and that another try may
// succeed. What is wrong with a case or a claim is a result, never an error.
type Handler[In, Out any] interface {
	Handle(context.Context, In) (Out, error)
}

// InfrastructureError is the name that Step Functions sees, since a Go function's error is named by its outermost type.
type InfrastructureError struct{ error }

// Main serves events until Lambda stops the process.
func Main[In, Out any, H Handler[In, Out]](part deployment.Part, build func(pipeline.Env) H) {
	env := pipeline.Env{Log: slog.New(slog.NewJSONHandler(os.Stdout, nil)).With("function", part)}
	var err error
	if env.Settings, err = deployment.Load(part, os.Getenv); err == nil {
		env.AWS, err = pipeline.LoadAWS(context.Background())
	}
	if err != nil {
		env.Log.Error("the function cannot start", "error", err)
		os.Exit(1)
	}
	// Left to itself the collector lets the heap double, which a few large inputs turn into a killed function.
	if megabytes := int64(lambdacontext.MemoryLimitInMB); megabytes > 0 {
		debug.SetMemoryLimit(megabytes << 20 * 3 / 4)
	}
	lambda.Start(Wrap(env, part, build(env)))
}

// Wrap times each call of h, and names its errors.
func Wrap[In, Out any](env pipeline.Env, part deployment.Part, h Handler[In, Out]) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		start := time.Now()
		out, err := h.Handle(ctx, in)
		env.Emit(env.Log, "called", deployment.Metrics{part.Duration(): time.Since(start).Milliseconds()})
		if err != nil {
			return out, InfrastructureError{err}
		}
		return out, nil
	}
}
