package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"hyraxtube/internal/backup"
)

// findings shows how a restore or a verification goes.
type findings struct {
	out           io.Writer
	asJSON        bool
	progress      *progress
	all, unmended int64
}

func watchFindings(cmd *cobra.Command, doing string, asJSON bool) *findings {
	// The hub's own chatter would bury them.
	slog.SetDefault(logger(cmd.ErrOrStderr(), slog.LevelWarn, false))
	return &findings{out: cmd.OutOrStdout(), asJSON: asJSON, progress: newProgress(cmd.ErrOrStderr(), doing, true)}
}

func (f *findings) update(u backup.Update) {
	defer f.progress.set(u.Done, u.Total)
	found := u.Finding
	if found == nil {
		return
	}
	if f.all++; !found.Mended {
		f.unmended++
	}
	f.progress.clear()
	switch {
	case f.asJSON:
		_ = json.NewEncoder(f.out).Encode(found) // the exit status still tells
	case found.File[0] == '/':
		fmt.Fprintf(f.out, "The copy of item %s on %s %s: %s.\n", found.Item, found.File, found.Problem, found.Outcome)
	default:
		fmt.Fprintf(f.out, "%s %s: %s.\n", found.File, found.Problem, found.Outcome)
	}
}
