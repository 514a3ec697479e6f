// The record function records the failure of executions that ended early, and of dead letters.
package main

import (
	"github.com/bidproof/bidproof/internal/host/deployment"
	"github.com/bidproof/bidproof/internal/host/pipeline/bootstrap"
	"github.com/bidproof/bidproof/internal/host/pipeline/finish"
)

func main() { bootstrap.Main(deployment.Record, finish.NewRecord) }
