package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/cmd/bidproof/terminal"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/pack"
)

type verifyFlags struct {
	keyFiles []string
	replay   bool
	last     end
}

func verifyCommand() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify PATH",
		Short: "Check a published run or a pack, offline",
		Long: "PATH is a run's folder, or a zip file that `bidproof pack` made.\n" +
			"Checks the run's signature and every file's digest, recomputes the comparison from the\n" +
			"recorded facts, and checks the chain of decisions. Only --replay shows that those facts\n" +
			"are what the suppliers' files say. Exits with 0 or 1.",
		Example: "  bidproof verify bidproof-runs/runs/default/5f0c1d9e7a2b4c6d8e01 --key buyer.pub --replay\n" +
			"  bidproof verify award.zip --key buyer.pub",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			check := f.folder
			if info, err := os.Stat(args[0]); err == nil && info.Mode().IsRegular() {
				check = f.pack
			}
			keys, err := trustedKeys(f.keyFiles)
			if err == nil {
				err = check(cmd.Context(), cmd.OutOrStdout(), args[0], keys)
			}
			if err == nil {
				return nil
			}
			heading := "NOT VERIFIED:\n"
			if errors.Is(err, audit.ErrNotReproduced) {
				heading = "INTACT, BUT NOT REPRODUCED:\n"
			}
			fmt.Fprintln(cmd.ErrOrStderr(), terminal.Lines(heading+err.Error()))
			if f.replay {
				adviseOnSandbox(cmd.Context(), cmd)
			}
			return exitFailed
		},
	}
	keyFlag(cmd, &f.keyFiles)
	f.last.register(cmd)
	cmd.Flags().BoolVar(&f.replay, "replay", false, "also read the originals again, in the sandbox")
	return cmd
}

func (f *verifyFlags) folder(ctx context.Context, w io.Writer, path string, keys []attest.PublicKey) error {
	return withRunDir(ctx, path, func(dir audit.Dir) error {
		v, err := audit.Verify(ctx, dir, keys)
		if err != nil {
			return err
		}
		if err := f.finish(ctx, w, dir, v); err != nil {
			return err
		}
		if !v.InStore && f.last == "" {
			fmt.Fprintln(w, "This run is outside its store, so only --ends-on can show that no later decision was removed.")
		}
		if replaced := dir.Standing(ctx, &v.Summary); errors.Is(replaced, audit.ErrReplaced) {
			fmt.Fprintf(w, "Caution: %v.\n", replaced)
		}
		return nil
	})
}

func (f *verifyFlags) pack(ctx context.Context, w io.Writer, path string, keys []attest.PublicKey) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	p, err := pack.Verify(ctx, file, info.Size(), keys)
	if err != nil {
		return err
	}
	if err := f.finish(ctx, w, p.Dir, p.Runs[0]); err != nil {
		return err
	}
	terminal.Pack(w, p)
	return nil
}

// finish makes the checks that the flags ask for, and then reports the run as verified.
func (f *verifyFlags) finish(ctx context.Context, w io.Writer, dir audit.Dir, v *audit.Verified) error {
	if err := f.last.check(v.Run); err != nil {
		return err
	}
	if f.replay {
		if len(v.LeftOut) > 0 {
			return fmt.Errorf("%s %w, so it cannot be read again; ask for a pack that holds it, or leave --replay out", v.LeftOut[0], audit.ErrLeftOut)
		}
		box, err := sandbox.New(sandbox.Config{})
		if err != nil {
			return err
		}
		defer box.Close()
		if err := local.Replay(ctx, box, dir, v); err != nil {
			return err
		}
	}
	terminal.Verified(w, v, f.replay, f.last != "")
	return nil
}
