package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/folder"
)

const (
	maxJobs      = 1024
	defaultStore = "bidproof-runs"
)

// runFlags are those that run, demo and answer share.
type runFlags struct {
	local.Config
	results
	out string
}

func (f *runFlags) register(cmd *cobra.Command) {
	f.results.register(cmd)
	cmd.Flags().StringVar(&f.out, "out", defaultStore, "the `folder` that runs are stored in")
	f.modelFlags(cmd)
}

func (f *runFlags) supplierFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Supplier.URL, "supplier-api", "", "the supplier API's `URL`, to check availability")
	flags.StringVar(&f.Supplier.KeyFile, "supplier-key-file", "", "the `file` that holds its key")
	flags.StringVar(&f.Supplier.AuditKeyFile, "supplier-audit-key-file", "", "the `file` that holds the key to its log")
	flags.StringVar(&f.Supplier.CAFile, "supplier-ca-file", "", "the PEM `file` of its certificate authority (default: the system's)")
}

func (f *runFlags) modelFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Model, "model", local.NoModel, "the `model` that explains the award: none, bedrock:ID or openai:NAME")
	flags.StringVar(&f.ModelURL, "model-url", "", "the model's base `URL`; its key is read from "+local.ModelKeyVariable)
}

func runCommand() *cobra.Command {
	var f runFlags
	var given optionFlags
	cmd := &cobra.Command{
		Use:   "run PATH...",
		Short: "Evaluate cases, folders of quotations, bid tabulations or OCDS files",
		Long: "Reads each supplier's file in a sandbox, ranks the bids, and publishes a signed run for each case.\n" +
			"Exits with 0 if every case was published, 2 if some input was invalid, and 1 if a run failed.",
		Example: "  bidproof run tender/\n" +
			"  bidproof run bids.csv --currency USD --column supplier=Firm\n" +
			"  bidproof run tender/ --model openai:llama3.3 --model-url http://127.0.0.1:11434/v1",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if f.Options, err = given.parse(); err != nil {
				return err
			}
			if cmd.Flags().Changed("jobs") && (f.Jobs < 1 || f.Jobs > maxJobs) {
				return invalid("--jobs must be from 1 to %d", maxJobs)
			}
			inputs := make([]local.Input, len(paths))
			for i, path := range paths {
				inputs[i] = local.Find(path)
			}
			return f.run(cmd, inputs)
		},
	}
	f.register(cmd)
	given.forRun(cmd)
	f.supplierFlags(cmd)
	flags := cmd.Flags()
	flags.IntVar(&f.Jobs, "jobs", 0, "the `number` of cases to work on at once (default: one for each core)")
	flags.BoolVar(&f.Resume, "resume", false, "skip cases already published from the same inputs and options")
	return cmd
}

func demoCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Run the built-in workstation case against the reference supplier API",
		Example: "  bidproof demo --verbose",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			demo, err := local.StartDemo()
			if err != nil {
				return err
			}
			f.Supplier = demo.Supplier
			err = f.run(cmd, []local.Input{demo.Input})
			return errors.Join(err, demo.Close())
		},
	}
	f.register(cmd)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, inputs []local.Input) error {
	return f.with(cmd, inputs, func(ctx context.Context, runner *local.Runner, report func(local.Outcome)) error {
		runner.Run(ctx, inputs, report)
		return nil
	})
}

// with shows what work reports. If no runner can be had, each input gets that as its result.
func (f *runFlags) with(cmd *cobra.Command, inputs []local.Input, work func(context.Context, *local.Runner, func(local.Outcome)) error) error {
	ctx := cmd.Context()
	if (f.Model == "" || f.Model == local.NoModel) && f.ModelURL != "" {
		return invalid("--model-url needs --model, such as --model openai:NAME")
	}
	if f.out == "" {
		return invalid("--out needs the name of a folder")
	}
	runs, err := folder.Open(f.out)
	if err != nil {
		return err
	}
	defer runs.Close()
	f.KeyMade = keyMade(cmd)
	runner, err := local.New(ctx, runs, f.Config)
	if err != nil {
		if cause := run.AsError(run.Infrastructure, err); f.json && cause.Code != run.InvalidInput {
			for _, in := range inputs {
				err = errors.Join(err, f.line(in.Unstarted(cause).Line()))
			}
		}
		return err
	}
	defer runner.Close()
	defer context.AfterFunc(ctx, func() {
		time.Sleep(time.Second / 2) // by then all but a very large case have stopped
		cmd.PrintErrln("Stopping. Ctrl-C again stops at once, and harms no published run.")
	})()
	err = work(ctx, runner, func(o local.Outcome) {
		f.show(o)
		f.view.Progress(o.Known)
	})
	f.view.End(f.out, ctx.Err() != nil && inputs != nil) // only a run can be resumed
	if ctx.Err() != nil {
		return exitInterrupted
	}
	if f.view.Count(award.Failed) > 0 {
		adviseOnSandbox(cmd.Context(), cmd)
	}
	return cmp.Or(err, f.exit())
}
