package ffmpeg

import (
	"bytes"
	"context"
	"path/filepath"
	"strconv"
	"time"
)

// WriteFile is Run for a job whose output is a file, and has no time limit but
// the context's. Filters find files in the same folder by their bare names.
// About twice a second, progress is told how much has been written.
func (j Job) WriteFile(ctx context.Context, path string, threads int, progress func(time.Duration)) error {
	_, err := j.run(ctx, command{
		name: "ffmpeg", dir: filepath.Dir(path), threads: threads, stdout: progressReports(progress),
		global: append(quiet(threads), "-progress", "pipe:1"),
		output: []string{"-threads", strconv.Itoa(threads), "file:" + filepath.Base(path)},
	})
	return err
}

// progressReports takes ffmpeg's reports, each of which it writes in one piece.
type progressReports func(time.Duration)

func (report progressReports) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		if value, ok := bytes.CutPrefix(line, []byte("out_time_us=")); ok {
			if micros, err := strconv.ParseInt(string(bytes.TrimSpace(value)), 10, 64); err == nil {
				report(time.Duration(micros) * time.Microsecond)
			}
		}
	}
	return len(p), nil
}
