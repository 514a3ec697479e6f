// The authorize function maps a bearer token to its tenant's routes.
package main

import (
	"github.com/bidproof/bidproof/internal/host/pipeline/bootstrap"
	"github.com/bidproof/bidproof/internal/host/pipeline/rest"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

func main() { bootstrap.Main(deployment.Authorize, rest.NewAuthorizer) }
