package main

import (
	"errors"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent"
)

func joinCommand(state *string) *cobra.Command {
	var o phoneagent.Options
	var offWall bool
	cmd := &cobra.Command{
		Use:   "join JOIN-URL",
		Short: "Join an event, and share with it until stopped",
		Long: `Join lists what it will share and asks. Then it watches the camera folder
until it is stopped, and publishes what is shot at the event. Originals stay
where they are until someone wants them, and are never changed.

Given a personal link in place of the join URL, it joins as that same guest.
For several events at once, run it once for each.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if o.Hub, err = phonelink.ParseJoinURL(args[0]); err != nil {
				return err
			}
			o.State, o.In, o.Out = *state, cmd.InOrStdin(), cmd.OutOrStdout()
			o.WithdrawSensors = cmd.Flags().Changed("share-sensors") && !o.ShareSensors
			o.OnMap = cmd.Flags().Changed("off-map") && !o.OffMap
			if cmd.Flags().Changed("off-wall") {
				o.OffWall = &offWall
			}
			return printable(phoneagent.Join(cmd.Context(), o))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Dir, "dir", "", "the camera `folder` (default: the one agreed before, or the usual one)")
	flags.StringVar(&o.Name, "name", "", "the `name` that other guests see, taken on first joining (default: a random one)")
	flags.BoolVar(&offWall, "off-wall", false, "keep your clips off the big screen; =false allows them again (default: as chosen before)")
	flags.BoolVar(&o.OffMap, "off-map", false, "send nothing for the crowd maps; =false sends again (default: as chosen before)")
	flags.BoolVar(&o.Yes, "yes", false, "agree without being asked")
	flags.BoolVar(&o.Ask, "ask", false, "ask before sharing each file")
	flags.IntVar(&o.Hours, "hours", 0, "share and sense for `N` hours either side of first joining (default: as agreed before, or 12)")
	flags.StringVar(&o.Sensors, "sensors", "", "a sensor log, or a folder of them, to watch (`path`)")
	flags.StringVar(&o.SensorsStart, "sensors-start", "", "the `time` at which a log that names none began, such as \"2026-06-14 20:45:00\"")
	flags.BoolVar(&o.ShareSensors, "share-sensors", false,
		"give the organiser the sensor log of the event; =false withdraws it (default: as agreed before, or not)")
	flags.StringVar(&o.Listen, "listen", "", "the `host:port` for viewers nearby (default: a free port on the way to the hub)")
	flags.Func("lend", "lend this `size` of storage, such as 2GB, for other guests' encrypted copies; 0 stops (default: as agreed before, or 0)",
		func(text string) error {
			size, err := humanize.ParseBytes(text)
			if o.Lend, o.StopLending = int64(size), size == 0; err != nil || o.Lend < 0 {
				return errors.New("give a size such as 2GB, or 0")
			}
			return nil
		})
	termsFlags(flags, &o.Owner)
	return cmd
}
