package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

// optionFlags are the flags of run.Options.
type optionFlags struct {
	run.Typed
	readingFile string
	cmd         *cobra.Command
}

// forReading adds those that say how a file is read.
func (f *optionFlags) forReading(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.StringVar(&f.Currency, "currency", "", "the currency `code` of amounts that name none")
	flags.StringArrayVar(&f.Columns, "column", nil, "say what a tabulation's column holds, as `ROLE=HEADER` (repeatable)")
	flags.StringVar(&f.readingFile, "reading", "", "apply the reading in this `file`, as bidproof read --save writes it")
}

// forRun adds them all.
func (f *optionFlags) forRun(cmd *cobra.Command) {
	f.forReading(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.Unread, "unread", "", "the `way` with prose that is left over: ask (the default), or list it in the report")
	flags.StringVar(&f.Replaces, "replaces", "", "the id or the `folder` of the run that this one corrects")
}

func (f *optionFlags) parse() (options run.Options, err error) {
	flags := f.cmd.Flags()
	if f.Replaces != "" && flags.NArg() > 1 {
		return options, invalid("--replaces is about one case or tabulation; give one path")
	}
	if flags.Changed("reading") {
		file, err := os.Open(f.readingFile)
		if err == nil {
			defer file.Close()
			f.Reading, err = io.ReadAll(io.LimitReader(file, run.MaxReading+1))
		}
		if err != nil {
			return options, invalid("--reading: %v", err)
		}
	}
	if options, err = f.Parse(); err != nil {
		return options, invalid("--%v", err)
	}
	return options, nil
}

func deploymentFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "deployment", "", "the `file` that make deploy wrote (default: $"+deployment.TargetVariable+", or the last deployment made here)")
}
