package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent"
	"hyraxtube/phoneagent/console"
	"hyraxtube/phoneagent/owner"
	"hyraxtube/phoneagent/rules"
)

func statusCommand(where *phoneagent.Where) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show where each copy is, and what was held back",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			statuses, err := phoneagent.ReadStatuses(*where)
			c := console.New(nil, cmd.OutOrStdout())
			for i, status := range statuses {
				if asJSON {
					err = errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(status))
					continue
				}
				if i > 0 {
					c.Say("")
				}
				printStatus(c, status)
			}
			return printable(err)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each event, a line each")
	return cmd
}

func printStatus(c *console.Console, s phoneagent.Status) {
	c.Say("Event: %s", s.Event)
	c.Say("Folder: %s", s.Dir)
	switch {
	case s.Connected:
		c.Say("Agent: connected to the hub")
	case s.Running:
		c.Say("Agent: running, but not connected to the hub")
	default:
		c.Say("Agent: not running, so copies on this phone are out of reach")
	}
	printFitness(c, s.Phone)
	printTerms(c, s.Terms, s.DataUsed)
	c.Say("Agreed hours end: %s", s.Until.Format("2 Jan 2006 15:04"))
	if s.ShareSensors {
		c.Say("Sensor log: shared with the organiser (join with --share-sensors=false to withdraw it)")
	} else {
		c.Say("Sensor log: stays on this phone")
	}
	if l := s.Lending; l.Quota > 0 || l.Copies > 0 {
		c.Say("Lent to other guests: %s of %s (join with --lend 0 to stop)", owner.Size(l.Bytes), owner.Size(l.Quota))
	}

	groups := map[string][]string{}
	for _, f := range s.Files {
		heading, line := describe(f)
		groups[heading] = append(groups[heading], line)
	}
	// What is held back sorts first, so a long list of it leaves the rest on the screen.
	for _, heading := range slices.Sorted(maps.Keys(groups)) {
		c.Say("%s (%d):", heading, len(groups[heading]))
		for _, line := range groups[heading] {
			c.Say("  %s", line)
		}
	}
}

func printFitness(c *console.Console, s phonelink.Status) {
	switch {
	case s.Battery > 0 && s.Charging:
		c.Say("Battery: %d%%, charging", s.Battery)
	case s.Battery > 0:
		c.Say("Battery: %d%%", s.Battery)
	}
	if s.Withholding != "" {
		c.Say("Sending no originals, because %s. %s", s.Withholding.Explain(), phoneagent.Remedy(s.Withholding))
	} else if s.Leaving {
		c.Say("About to stop, so wanted items are handed over first")
	}
}

var racks = strings.NewReplacer(media.PhoneRack, "this phone", media.ServerRack, "the server rack")

// describe returns a file's line, and the heading that it goes under.
func describe(f phoneagent.FileStatus) (heading, line string) {
	switch {
	case f.State == phoneagent.Waiting:
		return "Waiting to be shared", f.Name
	case f.State == phoneagent.Refused:
		return "Refused by the hub", f.Name + ": " + f.Detail
	case f.Reason == rules.Unreadable:
		return "Held back, " + f.Reason.Explain(), f.Name + ": " + f.Detail
	case f.State == phoneagent.Held:
		return "Held back, " + f.Reason.Explain(), f.Name
	}
	line = f.Name + ": on " + racks.Replace(strings.Join(f.Copies, " and "))
	switch {
	case f.OtherPhones == 1:
		line += " and another phone"
	case f.OtherPhones > 1:
		line += fmt.Sprintf(" and %d other phones", f.OtherPhones)
	case f.Wanted && len(f.Copies) == 1:
		line += "; wanted"
	}
	if f.Unpinned {
		line += "; not copied for good, so keep the file"
	}
	if f.Item == "" {
		line += "; not yet listed by the hub"
	}
	if f.Detail != "" {
		line += "; " + f.Detail
	}
	return "Shared", line
}
