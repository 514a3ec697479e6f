// The admit function validates a case in the inbox and pins its sources.
package main

import (
	"github.com/bidproof/bidproof/internal/host/pipeline/admission"
	"github.com/bidproof/bidproof/internal/host/pipeline/bootstrap"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

func main() { bootstrap.Main(deployment.Admit, admission.New) }
