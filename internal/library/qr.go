package library

import (
	"fmt"
	"strings"

	"github.com/yeqown/go-qrcode/v2"
)

// QR is a QR code, as an SVG path of its dark modules in a white square.
type QR struct {
	Side int
	Path string
}

// NewQR returns the QR code of a text.
func NewQR(text string) (QR, error) {
	code, err := qrcode.NewWith(text, qrcode.WithEncodingMode(qrcode.EncModeByte), qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionMedium))
	if err != nil {
		return QR{}, err
	}
	var drawn qrWriter
	err = code.Save(&drawn)
	return QR(drawn), err
}

// SVG returns the code as a file.
func (q QR) SVG() []byte {
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" shape-rendering="crispEdges">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="%[2]s"/></svg>`, q.Side, q.Path)
}

type qrWriter QR

// Write draws each run of dark modules as one bar.
func (q *qrWriter) Write(modules qrcode.Matrix) error {
	const margin = 4 // modules of white, which scanners need
	var path strings.Builder
	for y, row := range modules.Bitmap() {
		run := 0
		for x, dark := range append(row, false) {
			if dark {
				run++
			} else if run > 0 {
				fmt.Fprintf(&path, "M%d %dh%dv1h-%[3]dz", margin+x-run, margin+y, run)
				run = 0
			}
		}
	}
	q.Side, q.Path = modules.Width()+2*margin, path.String()
	return nil
}

func (*qrWriter) Close() error { return nil }
