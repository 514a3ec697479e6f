package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/cmd/bidproof/terminal"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/sandbox/selftest"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check that this machine can run the sandbox",
		Long: "Starts a real confined process and checks its confinement, then looks at the signing key. If something\n" +
			"is missing, says what and how to fix it, and exits with status 1. It changes nothing.",
		Example: "  bidproof doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := local.Diagnose(cmd.Context())
			if cmd.Context().Err() != nil {
				return exitInterrupted
			}
			out := cmd.OutOrStdout()
			for _, f := range findings {
				verdict := map[bool]string{true: "ok", false: "FAIL"}[f.OK]
				if f.Lack {
					verdict = "note"
				}
				fmt.Fprintf(out, "%-5s %-17s %s\n", verdict, f.Subject, terminal.Text(f.Detail))
			}
			if last := findings[len(findings)-1]; !last.OK {
				printRemedy(out, last)
				return exitFailed
			}
			fmt.Fprintln(out, "\nThis machine can run bidproof.")
			return nil
		},
	}
}

func printRemedy(w io.Writer, f selftest.Diagnosis) {
	fmt.Fprintf(w, "\nTo fix it:\n  %s\n", strings.ReplaceAll(f.Remedy, "\n", "\n  "))
}

// adviseOnSandbox follows a failure that may be the sandbox's with doctor's remedy. It prints nothing if the sandbox works.
func adviseOnSandbox(ctx context.Context, cmd *cobra.Command) {
	findings := selftest.Diagnose(ctx)
	if last := findings[len(findings)-1]; !last.OK && ctx.Err() == nil {
		printRemedy(cmd.ErrOrStderr(), last)
	}
}
