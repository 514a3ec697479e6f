package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

type openFlags struct {
	runFlags
	keyFiles []string
}

func openCommand() *cobra.Command {
	var f openFlags
	cmd := &cobra.Command{
		Use:   "open RUN_DIR CASE",
		Short: "Open the prices of the bids that passed, and publish the award",
		Long: "For a case with envelopes: 2. Verifies the run, checks that the case, its score sheets and the price files are\n" +
			"those that it signed, and reads the prices of the bids that passed and no others. Exits as `bidproof run` does.",
		Example: "  bidproof open RUN_DIR tender/",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			in := local.Find(args[1])
			if in.Err != nil {
				return in.Err
			}
			if remote.IsURL(args[0]) {
				return f.openInDeployment(cmd, args[0], in)
			}
			return withRunDir(cmd.Context(), args[0], func(dir audit.Dir) error { return f.open(cmd, dir, in) })
		},
	}
	f.results.register(cmd)
	f.modelFlags(cmd)
	f.supplierFlags(cmd)
	keyFlag(cmd, &f.keyFiles)
	return cmd
}

func (f *openFlags) open(cmd *cobra.Command, dir audit.Dir, in local.Input) error {
	keys, err := trustedKeys(f.keyFiles)
	if err != nil {
		return err
	}
	first, err := audit.Openable(cmd.Context(), dir, keys)
	if err != nil {
		return err
	}
	f.out, f.Trusted = dir.Store.Locate(""), keys
	return f.with(cmd, nil, func(ctx context.Context, runner *local.Runner, report func(local.Outcome)) error {
		return runner.Open(ctx, first.Run, in, report)
	})
}

func (f *openFlags) openInDeployment(cmd *cobra.Command, url string, in local.Input) error {
	first, err := remote.Open(cmd.Context(), url)
	if err != nil {
		return err
	}
	submission, err := first.Client().Submit(cmd.Context(), in.Folder, in.File, run.Options{Opens: first.ID()})
	if err != nil {
		return err
	}
	cmd.PrintErrf("Submitted the price files as %s.\n", submission.RunID)
	s := session{results: f.results, wait: true, timeout: time.Hour, cmd: cmd, client: first.Client()}
	return s.follow([]sent{{id: submission.RunID}})
}
