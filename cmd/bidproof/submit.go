package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/cmd/bidproof/terminal"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/publish"
)

// A session is one call of submit or status.
type session struct {
	results
	file, tenant string
	wait         bool
	timeout      time.Duration

	cmd    *cobra.Command
	client *remote.Client
}

func (s *session) register(cmd *cobra.Command) {
	s.cmd = cmd
	s.results.register(cmd)
	deploymentFlag(cmd, &s.file)
	flags := cmd.Flags()
	flags.StringVar(&s.tenant, "tenant", string(run.DefaultTenant), "the `name` of the tenant that owns the runs")
	flags.BoolVar(&s.wait, "wait", false, "wait for the results")
	flags.DurationVar(&s.timeout, "timeout", time.Hour, "how long --wait waits")
}

func submitCommand() *cobra.Command {
	var s session
	var given optionFlags
	cmd := &cobra.Command{
		Use:   "submit PATH...",
		Short: "Send cases or tabulations to a deployed pipeline",
		Long: "Checks each case, uploads it with its sources pinned by SHA-256, and prints an id for `bidproof status`.\n" +
			"With --wait it prints the results instead, and exits as `bidproof run` does.",
		Example: "  bidproof submit --wait tender/\n  bidproof submit bids.csv --currency USD --tenant acme",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			options, err := given.parse()
			if err == nil {
				err = s.connect()
			}
			if err != nil {
				return err
			}
			return s.submit(paths, options)
		},
	}
	s.register(cmd)
	given.forRun(cmd)
	return cmd
}

func statusCommand() *cobra.Command {
	var s session
	cmd := &cobra.Command{
		Use:     "status RUN",
		Short:   "Show how a submitted run ended",
		Long:    "Shows a run, or each run of a tabulation. Exits as `bidproof run` does, or with 3 while a run has no result.",
		Example: "  bidproof status --wait $(bidproof submit tender/)",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			id, err := run.ParseID(args[0])
			if err != nil {
				return invalid("%v", err)
			}
			if err := s.connect(); err != nil {
				return err
			}
			return s.follow([]sent{{id: id}})
		},
	}
	s.register(cmd)
	return cmd
}

func (s *session) connect() error {
	tenant, err := run.ParseTenant(s.tenant)
	if err != nil {
		return invalid("--tenant: %v", err)
	}
	s.client, err = remote.Connect(s.cmd.Context(), s.file, tenant)
	return err
}

// sent is an input's id in the pipeline, or else why it has none.
type sent struct {
	id      run.ID
	refused *run.Summary
}

func (s *session) submit(paths []string, options run.Options) error {
	ctx := s.cmd.Context()
	var all []sent
	for _, path := range paths {
		in := local.Find(path).Lone()
		var submission *remote.Submission
		if in.Err == nil {
			var err error
			submission, err = s.client.Submit(ctx, in.Folder, in.File, options)
			in.Err = run.AsError(run.Infrastructure, err)
		}
		switch origin := (run.Origin{File: in.File, Label: in.Label}); {
		case ctx.Err() != nil && in.Err != nil:
			return exitInterrupted
		case in.Err != nil && s.wait: // its turn comes later, so that results keep the order of the inputs
			all = append(all, sent{refused: publish.Unrecorded(origin, "", origin.Name(), in.Err)})
		case in.Err != nil:
			s.show(local.Outcome{Summary: publish.Unrecorded(origin, "", origin.Name(), in.Err)})
		case s.wait:
			all = append(all, sent{id: submission.RunID})
			fmt.Fprintf(s.cmd.ErrOrStderr(), "Submitted %s as %s.\n", terminal.Text(submission.CaseID), submission.RunID)
		case s.json:
			s.writeErr = errors.Join(s.writeErr, s.line(submission))
		default:
			_, err := fmt.Fprintln(s.cmd.OutOrStdout(), submission.RunID)
			s.writeErr = errors.Join(s.writeErr, err)
		}
	}
	if s.wait {
		return s.follow(all)
	}
	return s.exit()
}

func (s *session) follow(all []sent) error {
	ctx, until, known := s.cmd.Context(), time.Time{}, len(all)
	if s.wait {
		until = time.Now().Add(s.timeout)
	}
	var unfinished error
	for _, one := range all {
		if one.refused != nil {
			s.show(local.Outcome{Summary: one.refused, Known: known})
			continue
		}
		others := known - 1
		pending, err := s.client.Follow(ctx, one.id, until, func(r *remote.Result) {
			known = others + r.Of
			s.show(local.Outcome{Summary: &r.Summary, Claim: &run.Claim{Evidence: r.Evidence}, Verdict: run.Verdict{NotApplicable: r.Evidence.NotApplicable}, Known: known})
		})
		switch {
		case ctx.Err() != nil:
			fmt.Fprintln(s.cmd.ErrOrStderr(), "Stopped waiting. The pipeline carries on; `bidproof status` follows it.")
			return exitInterrupted
		case err != nil:
			return err
		case pending > 0:
			fmt.Fprintf(s.cmd.ErrOrStderr(), "No result yet for %d of the cases of %s: %s.\n", pending, one.id, terminal.Text(s.client.Progress(ctx, one.id)))
			unfinished = exitPending
		}
	}
	s.view.End(s.client.Reports(), false)
	return cmp.Or(s.exit(), unfinished)
}
