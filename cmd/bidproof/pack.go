package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/cmd/bidproof/terminal"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/host/remote/hosted"
	"github.com/bidproof/bidproof/internal/record/access"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/debrief"
	"github.com/bidproof/bidproof/internal/stage/pack"
	"github.com/bidproof/bidproof/internal/web/api"
)

func packCommand() *cobra.Command {
	var out string
	var leaveOut bool
	var h handover
	cmd := &cobra.Command{
		Use:   "pack RUN_DIR",
		Short: "Put the whole record into one signed file, for an auditor",
		Long: "Packs the run, the runs that it replaced, and their answers and decisions, under a signed list.\n" +
			"`bidproof verify` checks the file as it is, on any system. The run is verified first.",
		Example: "  bidproof pack RUN_DIR --out award.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return h.with(cmd, args[0], "nothing was packed", func(a handed) error {
				record, err := pack.Gather(cmd.Context(), a.dir, a.verified, a.trusted)
				if err != nil {
					return err
				}
				write := signedHere(cmd)
				if remote.IsURL(args[0]) {
					stored, err := remote.Open(cmd.Context(), args[0])
					if err != nil {
						return err
					}
					write = stored.Client().Pack
				}
				out = cmp.Or(out, record.File())
				if err := debrief.Outside(out, args[0]); err != nil {
					return err
				}
				if err := createWhole(out, func(w io.Writer) error { return write(cmd.Context(), w, record, leaveOut) }); err != nil {
					return err
				}
				fmt.Fprintln(cmd.OutOrStdout(), terminal.Text(out))
				terminal.Packed(cmd.ErrOrStderr(), record, leaveOut)
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the pack to this new `file` (default: award-RUN.zip)")
	cmd.Flags().BoolVar(&leaveOut, "omit-shared", false, "keep only the digest of an input that holds other contracts' bids")
	h.register(cmd)
	return cmd
}

func signedHere(cmd *cobra.Command) api.Packer {
	return func(ctx context.Context, w io.Writer, r *pack.Record, leaveOutShared bool) error {
		signer, own, err := ownKey(cmd)
		if err != nil {
			return err
		}
		if own.ID() != r.Runs[0].KeyID {
			cmd.PrintErrln("Your key signs the pack, and another signed the run, so an auditor needs both; `bidproof key` prints yours.")
		}
		return r.Write(ctx, w, signer, leaveOutShared)
	}
}

// handoverFor has a deployment sign the packs of its own runs, so that an auditor need trust no other key.
func handoverFor(cmd *cobra.Command, backend api.Backend) api.Handover {
	h := api.Handover{Buyers: buyer.Local{}, Pack: signedHere(cmd)}
	if b, ok := backend.(*hosted.Bucket); ok && b.APIURL != "" {
		h.Pack = b.Pack
	}
	return h
}

// createWhole makes a new file that is as private as a store's, and that appears only once it is complete.
func createWhole(name string, write func(io.Writer) error) error {
	if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return invalid("%s exists, so nothing was written; move it away, or give another file with --out", name)
	}
	dir := filepath.Dir(name)
	staging, err := os.MkdirTemp(dir, ".bidproof-")
	if err != nil {
		return invalid("%s cannot be written (%v); give a file in a folder that you can write with --out", name, errors.Unwrap(err))
	}
	defer os.RemoveAll(staging)
	content, w := io.Pipe()
	defer content.Close()
	go func() { w.CloseWithError(write(w)) }()
	staged := filepath.Join(staging, "file")
	if err := access.In(dir).Create(staged, content, 0o660); err != nil {
		return err
	}
	return os.Rename(staged, name)
}
