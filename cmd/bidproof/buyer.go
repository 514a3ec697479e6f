package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/cmd/bidproof/terminal"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
)

func buyerCommand() *cobra.Command {
	var given buyer.Details
	var address, signatory []string
	var tenant run.Tenant
	cmd := &cobra.Command{
		Use:   "buyer",
		Short: "Set or show the buyer's details, which letters and notices bear",
		Long:  "They are kept beside your signing key, and `bidproof serve` uses them too. What you leave out stays as it is.",
		Example: `  bidproof buyer --name "Riverside Council" --address "1 Quay Street" --address Riverside \` + "\n" +
			`    --signatory "Head of Purchasing" --challenge-days 10`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			d, err := buyer.Load(cmd.Context(), buyer.Local{}, tenant)
			if err != nil && !errors.Is(err, buyer.ErrDamaged) {
				return err
			}
			changed := false
			for flag, set := range map[string]func(){
				"name":           func() { d.Name = given.Name },
				"address":        func() { d.Address = strings.Join(address, "\n") },
				"signatory":      func() { d.Signatory = strings.Join(signatory, "\n") },
				"challenge-days": func() { d.ChallengeDays = given.ChallengeDays },
				"ocid-prefix":    func() { d.OCIDPrefix = given.OCIDPrefix },
			} {
				if cmd.Flags().Changed(flag) {
					changed = true
					set()
				}
			}
			if changed {
				d, err = buyer.Save(cmd.Context(), buyer.Local{}, tenant, d)
			}
			if err == nil {
				terminal.Buyer(cmd.OutOrStdout(), d)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&given.Name, "name", "", "the buyer's `name`")
	flags.StringArrayVar(&address, "address", nil, "a `line` of the address (repeatable)")
	flags.StringArrayVar(&signatory, "signatory", nil, "a `line` under the signature, such as a name or a title (repeatable)")
	flags.IntVar(&given.ChallengeDays, "challenge-days", 0, "the `number` of calendar days allowed for a challenge; 0 states none")
	flags.StringVar(&given.OCIDPrefix, "ocid-prefix", "", "your registered `prefix` for open contracting data")
	flags.StringVar((*string)(&tenant), "tenant", string(run.DefaultTenant), "the `name` of the tenant whose runs they are for")
	return cmd
}
