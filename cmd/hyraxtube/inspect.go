package main

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"hyraxtube/internal/cli"
	"hyraxtube/internal/media"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect FILE...",
		Short: "Show what the hub would make of photos, clips and sensor logs",
		Args:  cobra.MinimumNArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object a line")
	zone := cmd.Flags().String("zone", "", "the IANA time `zone` of files that name none (default: this machine's)")
	unrated := cmd.Flags().Bool("no-rating", false, "leave out the quality, which takes far longer than the rest")
	cmd.RunE = func(cmd *cobra.Command, files []string) (err error) {
		in := inspector{zone: time.Local, rate: !*unrated}
		if *zone != "" {
			if in.zone, err = media.LoadZone(*zone); err != nil {
				return err
			}
		}
		show := report.writeText
		if *asJSON {
			show = report.writeJSON
		}
		return in.inspectAll(cmd.Context(), files, func(r report) error { return show(r, cmd.OutOrStdout()) })
	}
	return cmd
}

// inspectAll inspects files on all cores, and shows their reports in order.
func (in inspector) inspectAll(ctx context.Context, files []string, show func(report) error) (failed error) {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	reports := make([]chan report, len(files))
	queue := make(chan int, len(files))
	for i := range files {
		reports[i] = make(chan report, 1)
		queue <- i
	}
	close(queue)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range queue {
				reports[i] <- in.inspect(ctx, files[i])
			}
		})
	}
	for _, next := range reports {
		r := <-next
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := show(r); err != nil {
			return err
		}
		if r.failed() {
			failed = cli.ErrReported
		}
	}
	return failed
}
