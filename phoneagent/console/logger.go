package console

import (
	"context"
	"log/slog"
	"slices"
	"strings"
)

// Logger returns a logger that says warnings and errors as plain lines.
func (c *Console) Logger() *slog.Logger { return slog.New(handler{console: c}) }

type handler struct {
	console *Console
	attrs   []slog.Attr
}

func (handler) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

func (h handler) Handle(_ context.Context, r slog.Record) error {
	var parts []string
	for _, attr := range slices.AppendSeq(slices.Clone(h.attrs), r.Attrs) {
		parts = append(parts, attr.Value.String())
	}
	h.console.Say("Warning: %s (%s)", r.Message, strings.Join(parts, ": "))
	return nil
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.console, slices.Concat(h.attrs, attrs)}
}

func (h handler) WithGroup(string) slog.Handler { return h }
