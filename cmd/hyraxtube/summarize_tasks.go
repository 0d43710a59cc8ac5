package main

import (
	"io"

	"github.com/spf13/cobra"

	"hyraxtube/internal/storage/hdfs"
	"hyraxtube/summarizer"
	"hyraxtube/summarizer/yarn"
)

// mapperCommand and reducerCommand are what Hadoop Streaming runs on a worker.

func mapperCommand() *cobra.Command {
	return &cobra.Command{Use: "map", Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		task, err := yarn.OpenTask(cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		return task.Run(cmd.InOrStdin(), cmd.OutOrStdout(), func(in io.Reader, out io.Writer) error {
			rack, err := hdfs.Open(task.Rack)
			if err != nil {
				return err
			}
			defer rack.Close()
			return summarizer.MapLines(cmd.Context(), rack, task.Cores, in, out, task.Count)
		}, summarizer.FailLines)
	}}
}

func reducerCommand() *cobra.Command {
	return &cobra.Command{Use: "reduce", Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return summarizer.ReduceLines(cmd.InOrStdin(), cmd.OutOrStdout())
	}}
}
