// Package credit draws the names that a cut shows. They reach ffmpeg as a
// picture, so nothing that a guest types is ever part of a command.
package credit

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"regexp"
	"slices"
	"strings"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
	"golang.org/x/text/unicode/bidi"
)

// The colours are the wall's.
var (
	ground = color.NRGBA{A: 0xbb}
	flood  = color.NRGBA{0xcd, 0xf2, 0x55, 0xff}
)

// Draw returns a label with lines of white text that is size pixels high. A
// line that would be wider than width ends in an ellipsis.
func (f *Fonts) Draw(lines []string, size, width int) image.Image {
	f.mu.Lock()
	defer f.mu.Unlock()
	bar, margin, leading := max(size/6, 1), size*2/3, size*3/2
	shaped, widest := make([]shaping.Line, len(lines)), 0
	for i, text := range lines {
		shaped[i] = f.shapeSafely(strings.Join(strings.Fields(text), " "), size, width-2*margin)
		var advance fixed.Int26_6
		for _, run := range shaped[i] {
			advance += run.Advance
		}
		widest = max(widest, advance.Ceil())
	}
	label := image.NewRGBA(image.Rect(0, 0, widest+2*margin, len(lines)*leading+size/3))
	draw.Draw(label, label.Rect, image.NewUniform(ground), image.Point{}, draw.Src)
	draw.Draw(label, image.Rect(0, 0, bar, label.Rect.Dy()), image.NewUniform(flood), image.Point{}, draw.Src)
	pen := vector.NewRasterizer(label.Rect.Dx(), label.Rect.Dy())
	for i, line := range shaped {
		trace(pen, line, fixed.P(margin, i*leading+size*5/4))
	}
	pen.Draw(label, label.Rect, image.White, image.Point{})
	return label
}

// shapeSafely falls back on a name's plain letters. The shaper is known to panic
// on some text, which would stop the hub at every start for as long as the cut was unmade.
func (f *Fonts) shapeSafely(text string, size, width int) (line shaping.Line) {
	defer func() {
		if recover() != nil {
			line = f.shape([]rune(notPlain.ReplaceAllString(text, "?")), size, width)
		}
	}()
	return f.shape([]rune(text), size, width)
}

var notPlain = regexp.MustCompile(`[^ -~]`)

// shape returns the glyphs of one line, in runs from left to right.
func (f *Fonts) shape(text []rune, size, width int) shaping.Line {
	if len(text) == 0 {
		return nil
	}
	var shaper shaping.HarfbuzzShaper
	runs := func(text []rune) (shaped []shaping.Output) {
		whole := shaping.Input{Text: text, RunEnd: len(text), Direction: direction(text), Size: fixed.I(size)}
		for _, run := range new(shaping.Segmenter).Split(whole, f.faces()) {
			shaped = append(shaped, shaper.Shape(run))
		}
		return shaped
	}
	config := shaping.WrapConfig{Direction: direction(text), TruncateAfterLines: 1, Truncator: runs([]rune("…"))[0], BreakPolicy: shaping.Always}
	lines, _ := new(shaping.LineWrapper).WrapParagraph(config, width, text, shaping.NewSliceIterator(runs(text)))
	if len(lines) == 0 {
		return nil
	}
	slices.SortFunc(lines[0], func(a, b shaping.Output) int { return cmp.Compare(a.VisualIndex, b.VisualIndex) })
	return lines[0]
}

// direction is that of the first letter, as for dir="auto" in a page.
func direction(text []rune) di.Direction {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.R, bidi.AL:
			return di.DirectionRTL
		case bidi.L:
			return di.DirectionLTR
		}
	}
	return di.DirectionLTR
}

// trace adds the outlines of a line whose baseline begins at dot.
func trace(pen *vector.Rasterizer, line shaping.Line, dot fixed.Point26_6) {
	for _, run := range line {
		scale := float32(run.Size) / 64 / float32(run.Face.Upem())
		for _, glyph := range run.Glyphs {
			x, y := float32(dot.X+glyph.XOffset)/64, float32(dot.Y-glyph.YOffset)/64
			outline, _ := run.Face.GlyphDataOutline(glyph.GlyphID) // a coloured emoji has none, and is left out
			for _, segment := range outline.Segments {
				p := segment.Args
				for i := range p {
					p[i].X, p[i].Y = x+p[i].X*scale, y-p[i].Y*scale
				}
				switch segment.Op {
				case opentype.SegmentOpMoveTo:
					pen.ClosePath()
					pen.MoveTo(p[0].X, p[0].Y)
				case opentype.SegmentOpLineTo:
					pen.LineTo(p[0].X, p[0].Y)
				case opentype.SegmentOpQuadTo:
					pen.QuadTo(p[0].X, p[0].Y, p[1].X, p[1].Y)
				case opentype.SegmentOpCubeTo:
					pen.CubeTo(p[0].X, p[0].Y, p[1].X, p[1].Y, p[2].X, p[2].Y)
				}
			}
			dot.X += glyph.Advance
		}
	}
	pen.ClosePath()
}
