package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/cmd/bidproof/terminal"
	"github.com/bidproof/bidproof/internal/stage/starter"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init DIR",
		Short: "Start a case from a folder of proposals",
		Long: "Writes a commented case.yaml that lists the proposals in DIR, and bid-form.xlsx for suppliers to fill in.\n" +
			"Where DIR has a case already, it writes the form for that case's items, and a score sheet for each member of its panel.\nIt overwrites nothing.",
		Example: "  bidproof init tender/",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := args[0]
			r, err := starter.Write(cmd.Context(), dir)
			if err != nil {
				return err
			}
			say := func(format string, args ...any) {
				fmt.Fprintln(cmd.ErrOrStderr(), terminal.Text(fmt.Sprintf(format, args...)))
			}
			casePath, formPath := filepath.Join(dir, r.Case.File), filepath.Join(dir, starter.FormName)
			if !r.NewCase && !r.NewForm && !slices.ContainsFunc(r.Sheets, func(s starter.Sheet) bool { return s.New }) {
				return invalid("%s and %s exist already, and are left as they are; delete the form to have it written afresh", casePath, formPath)
			}
			if r.NewCase {
				say("Wrote %s. Proposals listed: %d.", casePath, len(r.Case.Suppliers))
			} else {
				say("Kept %s.", casePath)
			}
			for _, file := range r.LeftOut {
				say("Left out: %q %s.", file.Name, file.Reason)
			}
			if r.NewForm {
				say("Wrote %s, for suppliers to fill in. Items listed: %d.", formPath, len(r.Case.Items))
			} else {
				say("Kept %s.", formPath)
			}
			for _, sheet := range r.Sheets {
				if !sheet.New {
					say("Kept %s.", filepath.Join(dir, sheet.Name))
				} else if say("Wrote %s, for %s to fill in.", filepath.Join(dir, sheet.Name), sheet.Evaluator); !sheet.Listed {
					say("  List it under score_sheets once it has marks.")
				}
			}
			switch {
			case len(r.Case.Panel) > 0 && len(r.Sheets) == 0:
				say("Next: list the bidders under suppliers, and run this again to write the panel's score sheets.")
			case len(r.Case.Sources())+len(r.Case.Suppliers) == 0:
				say("Next: as bids arrive, put them in this folder and list them under suppliers.")
			default:
				say("Next: check the case, then give this folder to `bidproof run`.")
			}
			return nil
		},
	}
}
