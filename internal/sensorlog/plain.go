package sensorlog

import (
	"bufio"
	"io"
	"strconv"
)

// WriteCSV writes samples in the plain format, with T in seconds.
func WriteCSV(w io.Writer, samples []Sample) error {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString("time,x,y,z\n") // a write error sticks, and Flush returns it
	for _, s := range samples {
		row := strconv.AppendFloat(out.AvailableBuffer(), float64(s.T)/1e9, 'f', -1, 64)
		for _, a := range [...]float32{s.X, s.Y, s.Z} {
			row = strconv.AppendFloat(append(row, ','), float64(a), 'f', -1, 32)
		}
		_, _ = out.Write(append(row, '\n'))
	}
	return out.Flush()
}
