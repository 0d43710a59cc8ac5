// Package console talks to a phone's owner in short plain lines.
package console

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Console is a terminal. Several goroutines may Say at once; one may Confirm.
type Console struct {
	in *bufio.Scanner

	mu       sync.Mutex // guards what follows
	out      io.Writer
	question string // the one that awaits an answer
}

// New returns a console that reads answers from in.
func New(in io.Reader, out io.Writer) *Console {
	return &Console{in: bufio.NewScanner(in), out: out}
}

// Say prints one line. An open question is repeated below it.
func (c *Console) Say(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.question != "" {
		_, _ = fmt.Fprintln(c.out)
	}
	_, _ = fmt.Fprint(c.out, Escape(fmt.Sprintf(format, args...))+"\n"+c.question)
}

// Confirm asks a question to which anything but yes means no. The error is
// io.EOF if input has ended. After an error it must not be called again.
func (c *Console) Confirm(ctx context.Context, format string, args ...any) (bool, error) {
	question := Escape(fmt.Sprintf(format, args...)) + " [y/N] "
	c.prompt(question, question)
	// A read from a terminal cannot be interrupted, so this goroutine may outlive ctx.
	scanned := make(chan bool, 1)
	go func() { scanned <- c.in.Scan() }()
	select {
	case <-ctx.Done():
		c.prompt("", "\n")
		return false, ctx.Err()
	case ok := <-scanned:
		if !ok {
			c.prompt("", "\n")
			return false, io.EOF
		}
	}
	c.prompt("", "")
	answer := strings.ToLower(strings.TrimSpace(c.in.Text()))
	return answer == "y" || answer == "yes", nil
}

func (c *Console) prompt(question, text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.question = question
	_, _ = io.WriteString(c.out, text)
}

// Escape spells out the characters that a terminal would obey and not show.
func Escape(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Files returns a count of files in words.
func Files(n int) string {
	if n == 1 {
		return "1 file"
	}
	return fmt.Sprint(n, " files")
}
