package library

import (
	"bytes"
	"context"
	"fmt"

	"github.com/yeqown/go-qrcode/v2"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// Invitation is what lets someone join an event.
type Invitation struct {
	Code string
	URL  string // for a browser or for the agent
}

// Invitation returns an event's invitation, which only its organisers may hand out.
func (l *Library) Invitation(ctx context.Context, caller access.Caller, id media.EventID) (Invitation, error) {
	e, err := l.Organised(ctx, caller, id)
	if err != nil {
		return Invitation{}, err
	}
	return Invitation{Code: e.Code, URL: phonelink.JoinURL{Base: l.PublicURL, Code: e.Code, Key: l.HubKey}.String()}, nil
}

// QR returns the URL as a QR code, in SVG so that it prints sharply at any size.
func (i Invitation) QR() ([]byte, error) {
	code, err := qrcode.NewWith(i.URL, qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionMedium))
	if err != nil {
		return nil, err
	}
	var image svg
	err = code.Save(&image)
	return image.Bytes(), err
}

// svg is a qrcode.Writer.
type svg struct{ bytes.Buffer }

func (s *svg) Write(modules qrcode.Matrix) error {
	const margin = 4 // modules of white, which scanners need
	side := modules.Width() + 2*margin
	fmt.Fprintf(&s.Buffer, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" shape-rendering="crispEdges">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="`, side)
	modules.Iterate(qrcode.IterDirection_ROW, func(x, y int, module qrcode.QRValue) {
		if module.IsSet() {
			fmt.Fprintf(&s.Buffer, "M%d %dh1v1h-1z", x+margin, y+margin)
		}
	})
	_, err := s.WriteString(`"/></svg>`)
	return err
}

func (*svg) Close() error { return nil }
