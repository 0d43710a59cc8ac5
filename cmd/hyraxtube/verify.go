package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hyraxtube/internal/cli"
	"hyraxtube/internal/hub"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check every copy against its digest, and repair what can be",
		Long: "Read every file on the server rack, and have each phone that is here hash its own copies.\n" +
			"The hub may be running. The exit status is 1 if something is wrong that was not repaired.",
		Args: cobra.NoArgs,
	}
	var options hub.VerifyOptions
	openTool, flags := toolFlags(cmd), cmd.Flags()
	flags.StringVar(&options.From, "from", "", "another `rack`, or a copy of the data directory, to take good copies from")
	flags.BoolVar(&options.ForgetLost, "forget-lost", false, "give up items of which no good copy is left, and erase what remains of them")
	flags.BoolVar(&options.ServerOnly, "server-only", false, "ask nothing of the phones")
	asJSON := flags.Bool("json", false, "print one object a line: each finding, and then the counts")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		tool, err := openTool()
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, tool.Close()) }()
		findings := watchFindings(cmd, "verifying", *asJSON)
		verified, err := tool.Verify(cmd.Context(), options, findings.update)
		if findings.progress.clear(); err != nil {
			return err
		}
		if out := cmd.OutOrStdout(); *asJSON {
			err = json.NewEncoder(out).Encode(verified)
		} else {
			fmt.Fprintf(out, "Checked %s on the server rack and %d on phones; %d on phones not checked.\n%s found, %d not repaired.\n",
				english.Plural(int(verified.OnServer), "original", ""), verified.OnPhones, verified.Unchecked, english.Plural(int(findings.all), "problem", ""), findings.unmended)
		}
		if findings.unmended > 0 {
			return cli.ErrReported
		}
		return err
	}
	return cmd
}
