package main

import (
	"github.com/spf13/cobra"

	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent"
	"hyraxtube/phoneagent/console"
)

func linkCommand(where *phoneagent.Where) *cobra.Command {
	return &cobra.Command{
		Use:   "link",
		Short: "Get a personal link, to be the same guest in a browser or on another phone",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			url, err := phoneagent.PersonalLink(cmd.Context(), *where)
			if err != nil {
				return printable(err)
			}
			c := console.New(nil, cmd.OutOrStdout())
			if err := c.QR(url); err != nil {
				return err
			}
			c.Say("%s", url)
			c.Say("Open this in a browser to caption, hide or delete your items, or give it to hyrax-agent join on another phone.")
			c.Say("It works once, within %.0f minutes. Whoever uses it is you, so keep it to yourself.", phonelink.PersonalLife.Minutes())
			return nil
		},
	}
}
