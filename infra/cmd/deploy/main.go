// Command deploy creates, updates or removes a deployment. Run it from the root of the checkout.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"strings"

	awsconfig "github.com/aws/aws-sdk-go-v2/config"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/infra/internal/rollout"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

func main() {
	file := flag.String("config", "deployment.yaml", "the deployment's file")
	destroy := flag.Bool("destroy", false, "remove the deployment")
	reports := flag.String("reports", "keep", "with -destroy: keep or delete the reports and their keys")
	confirmed := flag.String("confirm", "", "with -destroy: the deployment's name, so that it is not asked for")
	flag.Parse()
	if err := run(*file, *destroy, *reports, *confirmed); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(file string, destroy bool, reports, confirmed string) error {
	cfg, err := config.Load(file)
	if err != nil {
		return err
	}
	if destroy {
		if err := confirm(cfg, reports, confirmed); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	r := &rollout.Rollout{
		Config: cfg, ConfigFile: file, Root: ".", TargetFile: os.Getenv(deployment.TargetVariable),
		Registry: http.DefaultTransport, Out: os.Stdout,
	}
	if r.TargetFile == "" {
		if r.TargetFile, err = deployment.DefaultTargetPath(); err != nil {
			return err
		}
	}
	if r.AWS, err = awsconfig.LoadDefaultConfig(ctx, awsconfig.WithRegion(cfg.Region)); err != nil {
		return err
	}
	if destroy {
		return r.Destroy(ctx, reports == "delete")
	}
	return r.Deploy(ctx)
}

func confirm(cfg *config.Config, reports, answer string) error {
	fate, ok := map[string]string{"keep": "Its reports stay.", "delete": "EVERY REPORT IS DELETED TOO."}[reports]
	if !ok {
		return fmt.Errorf("reports is %q; give keep or delete", reports)
	}
	if answer == "" {
		fmt.Printf("This removes %s from account %s in %s, with its inbox, its logs and any run in flight. %s\nType its name to go on: ",
			cfg.Name, cfg.Account, cfg.Region, fate)
		answer, _ = bufio.NewReader(os.Stdin).ReadString('\n')
	}
	if strings.TrimSpace(answer) != cfg.Name {
		return errors.New("that is not the deployment's name; nothing was removed")
	}
	return nil
}
