package credit

import (
	"bytes"
	"log/slog"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/gofont/gobold"
)

// Fonts draws Latin, Greek and Cyrillic in a font of its own, and every other
// script in one that is installed on the machine.
type Fonts struct {
	// Cache is the folder for the index of the machine's fonts.
	Cache string

	mu    sync.Mutex // guards found, which is not safe for concurrent use
	found *fontscan.FontMap
}

// faces looks for the fonts when they are first needed, which can take seconds.
func (f *Fonts) faces() *fontscan.FontMap {
	if f.found != nil {
		return f.found
	}
	const family = "credit"
	f.found = fontscan.NewFontMap(slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug))
	if err := f.found.UseSystemFonts(f.Cache); err != nil {
		slog.Warn("no fonts were found, so cuts can credit names only in Latin, Greek and Cyrillic letters", "err", err)
	}
	if err := f.found.AddFont(bytes.NewReader(gobold.TTF), family, family); err != nil {
		panic(err) // it is compiled in
	}
	f.found.SetQuery(fontscan.Query{Families: []string{family, fontscan.SansSerif}, Aspect: font.Aspect{Weight: font.WeightBold}})
	return f.found
}
