package main

import (
	"errors"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hyraxtube/phoneagent"
	"hyraxtube/phoneagent/console"
	"hyraxtube/phoneagent/owner"
)

func termsCommand(state *string) *cobra.Command {
	var change owner.Change
	var reset bool
	cmd := &cobra.Command{
		Use:   "terms",
		Short: "Show or change when this phone sends originals",
		Long:  "The terms hold for every event of this phone's, and a running agent obeys them at once.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := owner.Amend(*state, change)
			if err == nil && reset {
				err = owner.ResetUsed(*state)
			}
			terms, readErr := owner.Read(*state)
			used, usedErr := owner.Used(*state)
			for _, err := range []error{err, readErr, usedErr} {
				if err != nil {
					return printable(err)
				}
			}
			printTerms(console.New(nil, cmd.OutOrStdout()), terms, used)
			return nil
		},
	}
	termsFlags(cmd.Flags(), &change)
	cmd.Flags().BoolVar(&reset, "reset-data", false, "count the data used from zero again")
	return cmd
}

func printTerms(c *console.Console, terms owner.Terms, used int64) {
	c.Say("Your terms: %v", terms)
	c.Say("Data used: %s", owner.Size(used))
	if terms.Paused {
		c.Say("Paused, until you run hyrax-agent resume")
	}
}

// termsFlags adds the flags that make a change. Those not given leave it nil.
func termsFlags(flags *pflag.FlagSet, c *owner.Change) {
	flags.Func("battery-floor", "stop sending at this `percent` of battery, unless charging (default: as before, or 15)",
		into(&c.BatteryFloor, strconv.Atoi))
	flags.Func("data-cap", "stop sending after this `size`, such as 500MB, or none (default: as before, or none)", into(&c.DataCap, parseCap))
	flags.BoolFunc("only-charging", "send only while charging (default: as before, or false)", into(&c.OnlyCharging, strconv.ParseBool))
	flags.BoolFunc("only-wifi", "never send originals over mobile data; =false allows it (default: as before, or true)",
		into(&c.OnlyWiFi, strconv.ParseBool))
}

func into[T any](choice **T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		value, err := parse(text)
		*choice = &value
		return err
	}
}

// parseCap refuses 0, which one owner would mean as no cap and another as no data.
func parseCap(text string) (int64, error) {
	if text == "none" {
		return 0, nil
	}
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64 {
		return 0, errors.New("give a size such as 500MB, or none")
	}
	return int64(size), nil
}

func pauseCommands(state *string) []*cobra.Command {
	command := func(use, short string, paused bool, done string) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			if err := phoneagent.Pause(cmd.Context(), *state, paused); err != nil {
				return printable(err)
			}
			console.New(nil, cmd.OutOrStdout()).Say("%s", done)
			return nil
		}}
	}
	return []*cobra.Command{
		command("pause", "Send no originals, to any event, until resumed", true,
			"Paused. No originals are sent until you run hyrax-agent resume. New files are still listed, with their previews."),
		command("resume", "End a pause", false, "Resumed."),
	}
}
