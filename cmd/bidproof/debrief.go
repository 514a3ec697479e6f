package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/cmd/bidproof/terminal"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/debrief"
)

func debriefCommand() *cobra.Command {
	var out, formatName, day string
	var h handover
	cmd := &cobra.Command{
		Use:   "debrief RUN_DIR",
		Short: "Write a letter to each supplier, and a public notice",
		Long: "Writes a letter to each unsuccessful supplier, with its own results and reasons and the winner's name and total,\n" +
			"one to each winner, and a public notice. `bidproof buyer` sets the letterhead.\n" + handoverHelp,
		Example: "  bidproof debrief RUN_DIR --format docx --out letters",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := debrief.ParseFormat(formatName)
			if err != nil {
				return err
			}
			date, err := debrief.ParseDate(day)
			if err != nil {
				return err
			}
			return h.with(cmd, args[0], "no letter was written", func(a handed) error {
				from, err := buyer.Load(cmd.Context(), buyer.Local{}, a.Summary.Tenant)
				if err != nil {
					return err
				}
				if out == "" {
					out = filepath.Join("bidproof-letters", filepath.Base(a.dir.Key))
				}
				letters := debrief.Letters(a.Settled, from, date)
				if err := debrief.Save(letters, format, out, args[0]); err != nil {
					return err
				}
				for _, letter := range letters {
					fmt.Fprintln(cmd.OutOrStdout(), filepath.Join(out, letter.File(format)))
					for _, text := range letter.LeftOut {
						cmd.PrintErrln(terminal.Lines("  Left out, since it may speak of others; add what is this supplier's own: " + text))
					}
				}
				if from.Name == "" {
					cmd.PrintErrln("The letters name no buyer. Set your name, address, signatory and the days for a challenge with `bidproof buyer`.")
				}
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the letters into this `folder` (default: bidproof-letters/RUN)")
	cmd.Flags().StringVar(&formatName, "format", string(debrief.Markdown), "md or docx, as the letters' `format`")
	cmd.Flags().StringVar(&day, "date", "", "the `day` that the letters bear, from which the time for a challenge runs (default: today)")
	h.register(cmd)
	return cmd
}
