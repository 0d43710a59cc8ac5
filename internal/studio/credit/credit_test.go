package credit

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"testing"
)

// ink returns how many pixels of a label are text.
func ink(label image.Image) (n int) {
	for pixel := range slices.Chunk(label.(*image.RGBA).Pix, 4) {
		if pixel[2] > 0xc0 {
			n++
		}
	}
	return n
}

func TestAnyNameIsDrawnWithinItsWidth(t *testing.T) {
	fonts := Fonts{Cache: t.TempDir()}
	for _, name := range []string{"Ana", "Ζωή", "Жанна", "مريم (Row F)", "שרה", "प्रिया", "小明", "'%{pts}':\\,[x]", "e" + strings.Repeat("\u0301", 59), strings.Repeat("W", 60)} {
		if label := fonts.Draw([]string{name}, 24, 400); label.Bounds().Dx() > 400 || ink(label) == 0 {
			t.Errorf("%q: %d pixels of text in %v", name, ink(label), label.Bounds())
		}
	}
	for _, name := range []string{"", " ", "\u200d", "🎥", "\xff"} { // these need only not fail
		if label := fonts.Draw([]string{name, "Ana"}, 10, 190); label.Bounds().Dx() > 190 || ink(label) == 0 {
			t.Errorf("%q: %v", name, label.Bounds())
		}
	}
}

func TestArabicJoinsAndRunsFromTheRight(t *testing.T) {
	fonts, name := Fonts{Cache: t.TempDir()}, []rune("ببب F")
	alone, found := fonts.faces().ResolveFace(name[0]).NominalGlyph(name[0])
	if !found {
		t.Skip("no font for Arabic is installed")
	}
	var order []int
	for _, run := range fonts.shape(name, 24, 400) {
		for _, glyph := range run.Glyphs {
			if order = append(order, glyph.TextIndex()); glyph.TextIndex() < 3 && glyph.GlyphID == alone {
				t.Errorf("letter %d stands alone", glyph.TextIndex())
			}
		}
	}
	if len(order) < len(name) || !slices.IsSortedFunc(order, func(a, b int) int { return cmp.Compare(b, a) }) {
		t.Errorf("from the left, the letters are %v", order)
	}
}

func FuzzDraw(f *testing.F) {
	fonts := Fonts{Cache: f.TempDir()}
	for _, seed := range []string{"مريم (Row F) 12", "क्षत्रिय\u200d", "a\u2029ש\n", "a\x1cש\x1c", "👩‍👩‍👧 김"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if label := fonts.Draw([]string{name}, 10, 190); label.Bounds().Empty() {
			t.Errorf("%q: %v", name, label.Bounds())
		}
	})
}
