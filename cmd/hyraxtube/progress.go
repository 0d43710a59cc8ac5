package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows how far a long command has got: as a bar on a terminal, and
// otherwise as a line now and then.
type progress struct {
	out      io.Writer
	doing    string
	bar      *progressbar.ProgressBar // nil if out is no terminal
	lastLine time.Time
}

const lineEvery = 10 * time.Second

func newProgress(out io.Writer, doing string, inBytes bool) *progress {
	p := &progress{out: out, doing: doing, lastLine: time.Now()}
	if f, ok := out.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		p.bar = progressbar.NewOptions64(1, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(doing),
			progressbar.OptionShowBytes(inBytes), progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond))
	}
	return p
}

// set and clear ignore errors, since nothing depends on the bar.
func (p *progress) set(done, total int64) {
	switch {
	case total == 0:
	case p.bar != nil:
		p.bar.ChangeMax64(total)
		_ = p.bar.Set64(done)
	case time.Since(p.lastLine) >= lineEvery:
		p.lastLine = time.Now()
		fmt.Fprintf(p.out, "%s: %d%%\n", p.doing, 100*done/total)
	}
}

// clear makes room for a line of other output.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
