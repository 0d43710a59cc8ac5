package main

import (
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hyraxtube/internal/cli"
	"hyraxtube/internal/hub"
)

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore",
		Short: "Bring a hub back from its server rack, or move it to another",
		Long: "Make a new data directory from a server rack: its events, guests and items, with the same links.\n" +
			"With --from, the files are copied to --rack and checked, and the old rack is only read.\n" +
			"Stop the old hub first. If a restore is interrupted, run it again to carry on.",
		Example: "  hyraxtube restore --rack hdfs://namenode:8020/hyrax\n" +
			"  hyraxtube restore --from /mnt/laptop/hyraxtube --rack hdfs://namenode:8020/hyrax",
		Args: cobra.NoArgs,
	}
	var options hub.RestoreOptions
	data, flags := dataFlag(cmd), cmd.Flags()
	flags.StringVar(&options.Rack, "rack", "", "the restored hub's server rack: an hdfs:// `URL` or a directory (default: under --data)")
	flags.StringVar(&options.From, "from", "", "the `rack` or old data directory to restore from (default: --rack)")
	flags.BoolVar(&options.SkipUnreadable, "skip-unreadable", false, "go on without files that the old rack has and cannot supply")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if options.Data, err = data(); err != nil {
			return err
		}
		findings := watchFindings(cmd, "restoring", false)
		restored, err := hub.Restore(cmd.Context(), options, findings.update)
		if findings.progress.clear(); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Restored %s, %s and %s, of which the server rack holds %d.\nRack:  %s\nStart: hyraxtube serve --data %q\n",
			english.Plural(int(restored.Events), "event", ""), english.Plural(int(restored.Guests), "guest", ""), english.Plural(int(restored.Items), "item", ""), restored.OnServer, restored.Rack, options.Data)
		if findings.unmended > 0 {
			return cli.ErrReported
		}
		return nil
	}
	return cmd
}
