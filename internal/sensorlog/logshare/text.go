package logshare

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"hyraxtube/internal/sensorlog/logstore"
)

// maxLine is more than the text of any possible reading.
const maxLine = 80

// Outline describes an hour as text, so that it can be a file of a known size
// before any reading has left the phone.
type Outline struct {
	Sums  Sums
	Sizes [PagesPerHour]uint32 // of each page's text
}

// ParseOutline reads and checks what Marshal made of an Outline.
func ParseOutline(data []byte) (o Outline, err error) {
	if _, err := binary.Decode(data, binary.LittleEndian, &o); err != nil {
		return o, errors.New("the outline is cut off")
	}
	for i, size := range o.Sizes {
		if (size == 0) != (o.Sums[i] == 0) || int64(size) > int64(Page{Index: i}.maxRows()*maxLine) {
			return o, fmt.Errorf("page %d cannot be %d bytes of text", i, size)
		}
	}
	return o, nil
}

// Outline answers for the hour of an Ask.
func (s *Sharer) Outline(ctx context.Context, scope Scope, a Ask) (o Outline, err error) {
	scope, _ = scope.Settled(a.Offset)
	var line []byte
	for i := range PagesPerHour {
		p, err := s.page(ctx, scope, a.Offset, a.Hour, i)
		if err != nil {
			return o, err
		}
		rows, err := p.Rows()
		if err != nil {
			return o, err
		}
		o.Sums[i] = p.Sum()
		for _, row := range rows {
			line = AppendLine(line[:0], p.Kind(), row)
			o.Sizes[i] += uint32(len(line))
		}
	}
	return o, nil
}

// AppendLine appends a reading as a line of text. Phone and hub must agree on
// every byte of it, so the form is part of the link's protocol.
func AppendLine(text []byte, k logstore.Kind, r logstore.Row) []byte {
	text = fmt.Appendf(text, "%d.%06d\t", r.At/1e9, r.At%1e9/1e3)
	switch k {
	case logstore.Samples:
		x, y, z := r.Acceleration()
		return fmt.Appendf(text, "accelerometer\t%.4f\t%.4f\t%.4f\n", x, y, z)
	case logstore.Fixes:
		fix := r.Fix(0)
		return fmt.Appendf(text, "location\t%.7f\t%.7f\t%.2f\n", fix.Lat, fix.Lon, fix.Accuracy)
	case logstore.Batteries:
		b, power := r.Battery(), "discharging"
		if b.Charging {
			power = "charging"
		}
		return fmt.Appendf(text, "battery\t%d\t%s\n", b.Percent, power)
	}
	w := r.WiFi()
	if w.BSSID == "" {
		w.BSSID = "unknown"
	}
	return fmt.Appendf(text, "wifi\t%s\t%d\t%d\n", w.BSSID, w.RSSI, w.LinkSpeed)
}
