// The api function answers requests for runs, totals and uploads, as the caller's tenant.
package main

import (
	"github.com/bidproof/bidproof/internal/host/pipeline/bootstrap"
	"github.com/bidproof/bidproof/internal/host/pipeline/rest"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

func main() { bootstrap.Main(deployment.API, rest.New) }
