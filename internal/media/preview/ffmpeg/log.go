package ffmpeg

import (
	"bytes"
	"regexp"
	"strconv"
)

// Describe is the filter that fills a Log.
const Describe = "showinfo=checksum=0"

// maxLine is as much of a line as is looked at.
const maxLine = 512

var (
	frameTime   = regexp.MustCompile(`^\[Parsed_showinfo.* n: *\d+ +pts: *\S+ +pts_time:(\S+)`)
	frameColour = regexp.MustCompile(`color_primaries:(\S+) color_trc:(\S+)`)
)

// Log is what raw output cannot say about the frames that passed Describe.
type Log struct {
	// Times holds each frame's time, in seconds from where decoding began.
	Times []float64
	// Primaries and Transfer are the first frame's, by ffmpeg's names.
	Primaries, Transfer string

	line     []byte
	outdated bool // ffmpeg did not know one of the options
	diskFull bool
}

// Write takes ffmpeg's standard error.
func (l *Log) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		l.line = append(l.line, part[:min(len(part), maxLine-len(l.line))]...)
		if part[len(part)-1] != '\n' {
			break
		}
		l.outdated = l.outdated || bytes.HasPrefix(l.line, []byte("Unrecognized option"))
		l.diskFull = l.diskFull || bytes.Contains(l.line, []byte("No space left on device"))
		if m := frameTime.FindSubmatch(l.line); m != nil {
			seconds, _ := strconv.ParseFloat(string(m[1]), 64) // a frame without a time gets 0
			l.Times = append(l.Times, seconds)
		} else if len(l.Times) == 1 {
			if m := frameColour.FindSubmatch(l.line); m != nil {
				l.Primaries, l.Transfer = string(m[1]), string(m[2])
			}
		}
		l.line = l.line[:0]
	}
	return len(p), nil
}
