package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"hyraxtube/internal/hub"
)

func resetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reset-organiser",
		Short: "Print a new sign-in link for the organiser, and end the old one",
		Long: "Print a new sign-in link for the organiser, and sign out whoever used the old one.\n" +
			"The hub may be running. While it runs with --admin-token, only that token works.",
		Args: cobra.NoArgs,
	}
	data := dataFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := data()
		if err != nil {
			return err
		}
		url, credential, err := hub.ResetOrganiser(cmd.Context(), dir)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Sign in:", signInLink(url, credential))
		return nil
	}
	return cmd
}
