package pack

import (
	"encoding/csv"
	"io"
	"regexp"
)

var (
	// A spreadsheet may run a cell that begins like this, even in quotes.
	formula = regexp.MustCompile(`^([\t\r\n]|[\s\p{Z}]*[=+\-@＝＋－＠])`)
	number  = regexp.MustCompile(`^-\d+(\.\d+)?$`)
	// Where the list separator is a semicolon or a tab, a cell begins after one too.
	laterFormula = regexp.MustCompile(`([;\t\r\n])([ "]*[=+\-@])`)
)

// CSV writes rows that a spreadsheet shows and never runs: a cell that it would
// take for a formula gets an apostrophe in front. Negative numbers stay numbers.
type CSV struct{ out *csv.Writer }

// NewCSV returns a CSV that writes UTF-8 to w, beginning with the header.
func NewCSV(w io.Writer, header ...string) *CSV {
	c := &CSV{csv.NewWriter(w)}
	c.Row(header...)
	return c
}

// Row writes a row. Close reports any failure.
func (c *CSV) Row(cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if formula.MatchString(cell) && !number.MatchString(cell) {
			cell = "'" + cell
		}
		row[i] = laterFormula.ReplaceAllString(cell, "$1'$2")
	}
	_ = c.out.Write(row) // the writer keeps its first error
}

// Close writes what is buffered, and returns the first failure. It leaves w open.
func (c *CSV) Close() error {
	c.out.Flush()
	return c.out.Error()
}
