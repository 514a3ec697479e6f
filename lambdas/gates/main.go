// The gates function checks the worker's claim against the admission and the deployment.
package main

import (
	"github.com/bidproof/bidproof/internal/host/pipeline/bootstrap"
	"github.com/bidproof/bidproof/internal/host/pipeline/review"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

func main() { bootstrap.Main(deployment.Gates, review.NewGates) }
