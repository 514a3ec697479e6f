package model

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"
)

// The bounds on trying again. Together with maxRequests they keep a turn within the requests that the gateway allows a case.
const (
	// maxAttempts is for one request that meets outages, and maxThrottles for all the requests of a turn.
	maxAttempts  = 5
	maxThrottles = 40
)

// These are multiples of Config.Backoff, and so seconds.
const (
	firstThrottleWait = 4
	// quotaWindow is the longest wait, since providers count requests and tokens by the minute.
	quotaWindow = 60
	// patience is how long a model may throttle every request, where the caller has set no deadline.
	patience = 5 * quotaWindow
)

// dailyQuota is how both providers word the throttle that no run can wait out.
const dailyQuota = "per day"

// A retrier repeats the requests of one turn.
type retrier struct {
	unit      time.Duration
	throttles int
	// throttledSince is nil unless the model's last answer was a throttle. Its turns share it,
	// so that a batch does not wait out a quota of nothing once for each case.
	throttledSince *atomic.Pointer[time.Time]
}

func (r *retrier) do(ctx context.Context, attempt func() *failure) error {
	for outages := 0; ; {
		failed := attempt()
		var wait time.Duration
		switch {
		case failed == nil:
			r.throttledSince.Store(nil)
			return nil
		case failed.kind == lasting:
			return failed
		case failed.kind == outage:
			if outages++; outages == maxAttempts {
				return fmt.Errorf("no answer in %d attempts: %w", outages, failed)
			}
			wait = r.backoff(1, outages)
		default:
			failed.message = "it is throttled; raise the account's quota for this model, or run fewer cases at once"
			if r.throttles++; r.throttles > maxThrottles || r.outOfPatience(ctx) {
				return failed
			}
			wait = r.backoff(firstThrottleWait, r.throttles)
		}
		select {
		case <-ctx.Done():
			return errors.Join(ctx.Err(), failed)
		case <-time.After(max(wait, min(failed.wait, time.Minute))):
		}
	}
}

func (r *retrier) outOfPatience(ctx context.Context) bool {
	r.throttledSince.CompareAndSwap(nil, new(time.Now()))
	_, timed := ctx.Deadline()
	since := r.throttledSince.Load()
	return !timed && since != nil && time.Since(*since) >= patience*r.unit
}

// backoff doubles with each try, and is spread so that the runs of a batch do not retry together.
func (r *retrier) backoff(first int64, try int) time.Duration {
	wait := time.Duration(min(first<<(try-1), quotaWindow)) * r.unit
	return wait/2 + rand.N(wait/2+1)
}
