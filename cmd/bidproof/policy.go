package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/internal/gateway/dynamo"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/record/run"
)

func policyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "policy",
		Short:   "Validate, show or update the gateway's policy",
		Example: "  bidproof policy show >policy.yaml\n  bidproof policy validate policy.yaml\n  bidproof policy update policy.yaml --replaces 1",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return invalid("say what to do: validate, show or update") },
	}
	cmd.AddCommand(&cobra.Command{
		Use: "validate FILE", Short: "Check a policy, offline", Example: "  bidproof policy validate policy.yaml", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := readPolicy(args[0])
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), "The policy is valid.")
			}
			return err
		},
	}, showPolicyCommand(), updatePolicyCommand())
	return cmd
}

func readPolicy(file string) (string, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return "", invalid("%v", err)
	}
	if _, err := policy.Parse(text); err != nil {
		return "", invalid("%s: %v", file, err)
	}
	return string(text), nil
}

// tableFlag adds --deployment, and returns the way to that deployment's table.
func tableFlag(cmd *cobra.Command) func() (*dynamo.Table, error) {
	var file string
	deploymentFlag(cmd, &file)
	return func() (*dynamo.Table, error) {
		client, err := remote.Connect(cmd.Context(), file, run.DefaultTenant)
		if err != nil {
			return nil, err
		}
		return client.Gateway()
	}
}

func showPolicyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show", Short: "Print the policy in force, and its version on standard error", Args: cobra.NoArgs,
		Example: "  bidproof policy show >policy.yaml",
	}
	open := tableFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		t, err := open()
		if err != nil {
			return err
		}
		r, err := t.Revision(cmd.Context())
		if err != nil {
			return err
		} else if r.Version == 0 {
			return errors.New("there is no policy, so the gateway denies everything; run `make deploy`, or update with --replaces 0")
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Version %d. To change it: bidproof policy update FILE --replaces %[1]d\n", r.Version)
		_, err = fmt.Fprint(cmd.OutOrStdout(), r.Text)
		return err
	}
	return cmd
}

func updatePolicyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "update FILE --replaces VERSION", Short: "Replace the policy, unless someone else just has", Args: cobra.ExactArgs(1),
		Example: "  bidproof policy update policy.yaml --replaces 1",
	}
	open, replaces := tableFlag(cmd), cmd.Flags().Uint32("replaces", 0, "the `version` that show printed")
	_ = cmd.MarkFlagRequired("replaces") // the flag exists
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		text, err := readPolicy(args[0])
		if err != nil {
			return err
		}
		t, err := open()
		if err != nil {
			return err
		}
		next := dynamo.Revision{Text: text, Version: int(*replaces) + 1}
		if err := t.Update(cmd.Context(), next); errors.Is(err, dynamo.ErrChanged) {
			return fmt.Errorf("%w; start again from `bidproof policy show`", err)
		} else if err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Version %d applies within 30 seconds.\n", next.Version)
		return err
	}
	return cmd
}
