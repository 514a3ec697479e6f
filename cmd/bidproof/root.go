package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bidproof/bidproof/internal/record/version"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bidproof",
		Short: "Procurement awards that can be proven",
		Long: "bidproof reads suppliers' bids in a sandbox, picks the winner by exact arithmetic,\n" +
			"and publishes a signed record that anyone can verify.",
		Example:       "  bidproof demo\n  bidproof run bids.csv\n  bidproof init tender/ && bidproof run tender/",
		Version:       version.String(),
		SilenceErrors: true, SilenceUsage: true,
	}
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Evaluate bids:", demoCommand(), initCommand(), runCommand(), readCommand(), profilesCommand())
	group("Work on a published run:", answerCommand(), openCommand(), verifyCommand(), decideCommand(), diffCommand(), keyCommand())
	group("Hand an award over:", packCommand(), debriefCommand(), exportCommand(), buyerCommand())
	group("Show runs in a browser:", serveCommand(), tokenCommand())
	group("Use a deployment on AWS:", submitCommand(), statusCommand(), policyCommand())
	root.AddCommand(doctorCommand(), versionCommand())
	complete(root)
	return root
}

// complete tells shells what to offer for each argument and flag, by the word that stands for it in the help.
func complete(cmd *cobra.Command) {
	offer := func(word string) cobra.CompletionFunc {
		directive := cobra.ShellCompDirectiveNoFileComp
		switch strings.ToLower(strings.TrimSuffix(word, "...")) {
		case "file", "path":
			directive = cobra.ShellCompDirectiveDefault
		case "folder", "dir", "run_dir", "run_a":
			directive = cobra.ShellCompDirectiveFilterDirs
		}
		return cobra.FixedCompletions(nil, directive)
	}
	cmd.ValidArgsFunction = offer(append(strings.Fields(cmd.Use), "")[1])
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if word, _ := pflag.UnquoteUsage(flag); word != "" {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, offer(word)) // the flag exists, and has none yet
		}
	})
	for _, sub := range cmd.Commands() {
		complete(sub)
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  bidproof version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "bidproof", version.String()) },
	}
}
