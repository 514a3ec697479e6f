// The correlate function holds a run's record of its calls against the supplier API's own log.
package main

import (
	"github.com/bidproof/bidproof/internal/host/pipeline/bootstrap"
	"github.com/bidproof/bidproof/internal/host/pipeline/review"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

func main() { bootstrap.Main(deployment.Correlate, review.NewCorrelate) }
