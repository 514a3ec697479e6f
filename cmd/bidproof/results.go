package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/cmd/bidproof/terminal"
	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/record/jsonstream"
)

// results prints how each case ended, in the same way whether it ran here or in a deployment.
type results struct {
	json, verbose bool

	view     *terminal.Batch
	lines    io.Writer
	writeErr error
	unlisted bool
}

func (r *results) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&r.json, "json", false, "print one line of JSON for each case")
	cmd.Flags().BoolVarP(&r.verbose, "verbose", "v", false, "list every check, and show every case in full")
	cmd.PreRun = func(cmd *cobra.Command, _ []string) {
		r.view, r.lines = terminal.NewBatch(cmd.OutOrStdout(), cmd.ErrOrStderr(), r.verbose), cmd.OutOrStdout()
	}
}

func (r *results) show(o local.Outcome) {
	r.view.Add(o, !r.json)
	r.unlisted = r.unlisted || o.Unlisted != nil
	if r.json {
		r.writeErr = errors.Join(r.writeErr, r.line(o.Line()))
	}
}

// exit returns how the command ends, by the worst that was shown.
func (r *results) exit() error {
	switch {
	case r.writeErr != nil:
		return r.writeErr
	case r.view.Count(award.Failed) > 0, r.unlisted:
		return exitFailed
	case r.view.Count(award.Invalid) > 0:
		return exitInvalid
	}
	return nil
}

func (r *results) line(v any) error { return jsonstream.Line(r.lines, v) }
