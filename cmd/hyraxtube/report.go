package main

import (
	"encoding/json"
	"fmt"
	"io"

	"hyraxtube/internal/media"
)

// report is what is known of one file, in the order in which it is shown. A nil
// value is unknown.
type report []field

type field struct {
	name  string
	value any
}

func (r report) failed() bool { return r[1].name == "error" }

func (r report) writeJSON(w io.Writer) error {
	line := []byte{'{'}
	for _, f := range r {
		value, err := json.Marshal(f.value)
		if err != nil {
			return err
		}
		line = fmt.Appendf(line, "%q:%s,", f.name, value)
	}
	_, err := fmt.Fprintf(w, "%s}\n", line[:len(line)-1])
	return err
}

func (r report) writeText(w io.Writer) error {
	text := fmt.Appendln(nil, plain(r[0].value))
	for _, f := range r[1:] {
		if f.value != nil {
			text = fmt.Appendf(text, "  %-15s%s\n", f.name, plain(f.value))
		}
	}
	_, err := w.Write(text)
	return err
}

// plain formats a value so that nothing in a file can drive the terminal.
func plain(value any) string {
	if n, ok := value.(float64); ok {
		return fmt.Sprintf("%.9g", n)
	}
	return media.OneLine(fmt.Sprint(value), 4096)
}
