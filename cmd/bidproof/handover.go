package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/opendata"
	"github.com/bidproof/bidproof/internal/report/order"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

const handoverHelp = "The run is verified first. Its last decision is followed, or else its recommendation."

// handover holds the flags of each command that hands an award over.
type handover struct {
	keyFiles []string
	last     end
}

func (h *handover) register(cmd *cobra.Command) {
	keyFlag(cmd, &h.keyFiles)
	h.last.register(cmd)
}

// handed is a verified run whose award stands.
type handed struct {
	*run.Settled
	verified *audit.Verified
	dir      audit.Dir
	trusted  []attest.PublicKey
}

// with opens a RUN_DIR argument. An intact run of another release is still handed over, with a warning.
func (h *handover) with(cmd *cobra.Command, runDir, nothingDone string, use func(handed) error) error {
	ctx := cmd.Context()
	keys, err := trustedKeys(h.keyFiles)
	if err != nil {
		return err
	}
	return withRunDir(ctx, runDir, func(dir audit.Dir) error {
		v, err := audit.Intact(ctx, dir, keys)
		if err == nil {
			err = h.last.check(v.Run)
		}
		if err != nil {
			return fmt.Errorf("%s, because %w:\n%w", nothingDone, audit.ErrUnverified, err)
		}
		settled, err := dir.Settle(ctx, v.Run)
		if err != nil {
			return err
		}
		if v.NotReproduced != nil {
			cmd.PrintErrln("Warning: this release does not reach the run's outcome from its facts. See `bidproof verify` before you send anything.")
		}
		if v.Caution != "" {
			cmd.PrintErrln("Warning:", v.Caution)
		}
		return use(handed{settled, v, dir, keys})
	})
}

func exportCommand() *cobra.Command {
	var format string
	var h handover
	cmd := &cobra.Command{
		Use:   "export RUN_DIR --format (order-csv | ocds)",
		Short: "Print the awarded lines for an ERP, or the award as open contracting data",
		Long: "order-csv gives each supplier's awarded lines and charges, which add up to the award.\n" +
			"ocds gives a release package with the tender, every bid's total, and the awards.\n" + handoverHelp,
		Example:               "  bidproof export RUN_DIR --format order-csv > order.csv",
		Args:                  cobra.ExactArgs(1),
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			write := map[string]func(*cobra.Command, *run.Settled) ([]byte, error){"order-csv": exportOrder, "ocds": exportOCDS}[format]
			if write == nil {
				return invalid("give --format order-csv or --format ocds")
			}
			return h.with(cmd, args[0], "nothing was exported", func(a handed) error {
				data, err := write(cmd, a.Settled)
				if err == nil {
					_, err = cmd.OutOrStdout().Write(data)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&format, "format", "", "order-csv or ocds, as the `format`")
	h.register(cmd)
	return cmd
}

func exportOrder(cmd *cobra.Command, s *run.Settled) ([]byte, error) {
	if len(s.Awards) == 0 {
		cmd.PrintErrln("Nothing was awarded, so there are no lines.")
	}
	return order.CSV(s)
}

func exportOCDS(cmd *cobra.Command, s *run.Settled) ([]byte, error) {
	from, err := buyer.Load(cmd.Context(), buyer.Local{}, s.Summary.Tenant)
	if err != nil {
		return nil, err
	}
	if from.Name == "" || strings.HasPrefix(opendata.OCID(s, from), opendata.Unregistered) {
		cmd.PrintErrln("Before you publish this, set your name and your OCID prefix with `bidproof buyer`, and export it again.")
	}
	return opendata.Package(s, from)
}
