// Command hyrax-agent makes a phone or a laptop a storage node for one event.
package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"hyraxtube/internal/cli"
	"hyraxtube/phoneagent"
	"hyraxtube/phoneagent/console"
)

func main() {
	root := &cobra.Command{
		Use:   "hyrax-agent",
		Short: "Share what you shoot at an event, without uploading it",
	}
	state := root.PersistentFlags().String("state", cli.DataDir("hyrax-agent"), "the `folder` where the agent keeps its state, one for each event")
	root.AddCommand(joinCommand(state), linkCommand(state), publishCommand(state), statusCommand(state))
	cli.Main(root)
}

func publishCommand(state *string) *cobra.Command {
	return &cobra.Command{
		Use:   "publish FILE...",
		Short: "Share chosen files, wherever and whenever they were shot",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			return printable(phoneagent.Publish(cmd.Context(), *state, files, cmd.OutOrStdout()))
		},
	}
}

// printable makes an error safe for a terminal. It may quote a file's name or the hub.
func printable(err error) error {
	if err == nil {
		return nil
	}
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		lines[i] = console.Escape(line)
	}
	return errors.New(strings.Join(lines, "\n"))
}
