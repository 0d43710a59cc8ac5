package main

import (
	"github.com/spf13/cobra"

	"hyraxtube/internal/media"
	"hyraxtube/phoneagent"
)

func leaveCommand(where *phoneagent.Where) *cobra.Command {
	var erase bool
	var how phoneagent.Leaving
	cmd := &cobra.Command{
		Use:   "leave",
		Short: "Hand over what is wanted, and stop",
		Long: `Leave stops the agent, lets the hub take the items that are wanted, and lists
what remains only on this phone. Copies kept for other guests are given back,
and any that the hub cannot take stay here. Join again to come back.

With --erase it sends nothing, and is for good. The hub erases everything that
you gave the event, from any device, and this phone clears its logs and the
copies that it kept for others. Your own files are never touched.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if erase {
				return printable(phoneagent.Erase(cmd.Context(), *where, cmd.OutOrStdout()))
			}
			if how.Wait <= 0 {
				return media.Errorf(media.ErrInvalid, "--wait must be more than zero")
			}
			return printable(phoneagent.Leave(cmd.Context(), *where, how, cmd.OutOrStdout()))
		},
	}
	cmd.Flags().BoolVar(&erase, "erase", false, "send nothing, withdraw everything and clear the logs, for good")
	cmd.Flags().DurationVar(&how.Wait, "wait", phoneagent.DefaultWait, "give up when the hub has taken nothing for this `long`")
	cmd.Flags().BoolVar(&how.DiscardLent, "discard-lent", false, "erase other guests' copies that the hub cannot take back, even if they are the last")
	return cmd
}
