package sensorlog

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"
)

const plainHeader = "time,x,y,z\n"

// WriteCSV writes samples in the plain format, with T in seconds.
func WriteCSV(w io.Writer, samples []Sample) error {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(plainHeader) // a write error sticks, and Flush returns it
	for _, s := range samples {
		row := strconv.AppendFloat(out.AvailableBuffer(), float64(s.T)/1e9, 'f', -1, 64)
		for _, a := range [...]float32{s.X, s.Y, s.Z} {
			row = strconv.AppendFloat(append(row, ','), float64(a), 'f', -1, 32)
		}
		_, _ = out.Write(append(row, '\n'))
	}
	return out.Flush()
}

// ParseCSV reads what WriteCSV wrote, and nothing else. Since it has no other
// spelling to allow for, it takes about a quarter of the time that Read does.
func ParseCSV(text []byte) ([]Sample, error) {
	text, ok := bytes.CutPrefix(text, []byte(plainHeader))
	if !ok {
		return nil, ErrUnknownFormat
	}
	samples := make([]Sample, 0, bytes.Count(text, []byte("\n")))
	for len(text) > 0 {
		var row [4]decimal
		for i, end := range []byte(",,,\n") {
			if row[i], text, ok = cutDecimal(text, end); !ok {
				return nil, fmt.Errorf("line %d is not four numbers", len(samples)+2)
			}
		}
		samples = append(samples, Sample{row[0].seconds(), row[1].float(), row[2].float(), row[3].float()})
	}
	return samples, nil
}

// decimal is a number of which some digits follow the point.
type decimal struct {
	digits int64
	places int
}

// cutDecimal reads a number such as -9.81, and the byte that must end it.
func cutDecimal(text []byte, end byte) (d decimal, rest []byte, ok bool) {
	text, negative := bytes.CutPrefix(text, []byte("-"))
	point := -1
	for i, c := range text {
		switch {
		case isDigit(c) && d.digits < 1e17:
			d.digits = 10*d.digits + int64(c-'0')
		case c == '.' && point < 0:
			point = i
		default:
			if point >= 0 {
				d.places = i - point - 1
			}
			if negative {
				d.digits = -d.digits
			}
			return d, text[i+1:], c == end && i > 0
		}
	}
	return d, nil, false
}

func (d decimal) float() float32 { return float32(float64(d.digits) / math.Pow10(d.places)) }

func (d decimal) seconds() time.Duration {
	if d.places > 9 {
		return time.Duration(float64(d.digits) / math.Pow10(d.places-9))
	}
	return time.Duration(d.digits) * time.Duration(math.Pow10(9-d.places))
}
