// The publish function signs and writes a run's report, or records its failure, and announces it.
package main

import (
	"github.com/bidproof/bidproof/internal/host/pipeline/bootstrap"
	"github.com/bidproof/bidproof/internal/host/pipeline/finish"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

func main() { bootstrap.Main(deployment.Publish, finish.NewPublish) }
