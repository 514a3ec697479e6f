// Command gateway is the workers' only way out. See docs/gateway.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/bidproof/bidproof/internal/gateway"
	"github.com/bidproof/bidproof/internal/gateway/service"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/ident"
)

type flags struct {
	listen, deployment, dir, mint string
	sign                          bool
}

func main() {
	var f flags
	flag.StringVar(&f.listen, "listen", "127.0.0.1:8443", "`address` to listen on")
	flag.StringVar(&f.deployment, "deployment", "", "use the table and the secrets of the deployment with this `name`")
	flag.StringVar(&f.dir, "dir", "", "use the policy, secrets and log in this `folder`")
	flag.BoolVar(&f.sign, "sign", false, "with -dir: look for AWS credentials, for the sign tier")
	flag.StringVar(&f.mint, "mint", "", "with -dir: print a token for this `case`, good for an hour, and exit")
	flag.Parse()
	deployed := f.deployment != "" && f.dir == "" && f.mint == ""
	local := f.dir != "" && f.deployment == ""
	if !deployed && !local || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "gateway: give either -deployment or -dir, and -mint only with -dir")
		flag.PrintDefaults()
		os.Exit(2)
	}
	log.SetOutput(io.Discard) // net/http would quote an upstream's stray bytes there, and they may hold a key
	if err := f.run(); err != nil {
		fmt.Fprintln(os.Stderr, "gateway:", err)
		os.Exit(1)
	}
}

func (f flags) run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	logger := slog.New(slog.NewJSONHandler(os.Stdout, nil))
	var account aws.Config
	if f.deployment != "" || f.sign {
		if account, err = config.LoadDefaultConfig(ctx); err != nil {
			return err
		}
	}
	if f.deployment != "" {
		return f.serve(ctx, service.OnAWS(deployment.Settings{Name: f.deployment}, account, logger))
	}
	c, ledger, err := service.Folder(f.dir).Open()
	if err != nil {
		return err
	}
	defer ledger.Close()
	if f.mint != "" {
		return printToken(ctx, c, f.mint)
	}
	c.Log, c.Credentials = logger, account.Credentials
	return f.serve(ctx, c)
}

func printToken(ctx context.Context, c gateway.Config, caseID string) error {
	key, err := c.TokenKey(ctx)
	if err != nil {
		return err
	}
	minted, err := key.Mint(token.Grant{
		Tenant: ident.DefaultTenant, Batch: ident.NewID(), Attempt: 1, Case: caseID, Expires: time.Now().Add(time.Hour), Budget: token.CaseBudget(),
	})
	if err == nil {
		_, err = fmt.Println(minted)
	}
	return err
}

func (f flags) serve(ctx context.Context, c gateway.Config) error {
	listener, err := net.Listen("tcp", f.listen)
	if err != nil {
		return err
	}
	c.Log.Info("listening", "address", listener.Addr().String())
	return service.Serve(ctx, c, listener)
}
