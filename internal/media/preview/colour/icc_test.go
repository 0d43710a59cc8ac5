package colour

import (
	"encoding/binary"
	"image"
	"slices"
	"testing"
)

// profile writes an ICC profile with sRGB's curve and the given primaries.
func profile(red, green, blue []float64) []byte {
	head, body := binary.BigEndian.AppendUint32(make([]byte, 128), 4), []byte(nil)
	add := func(name, header string, numbers []float64) {
		at := len(body)
		body = append(body, header...)
		for _, v := range numbers {
			body = binary.BigEndian.AppendUint32(body, uint32(int32(v*65536)))
		}
		head = binary.BigEndian.AppendUint32(append(head, name...), uint32(132+4*12+at))
		head = binary.BigEndian.AppendUint32(head, uint32(len(body)-at))
	}
	add("rXYZ", "XYZ \x00\x00\x00\x00", red)
	add("gXYZ", "XYZ \x00\x00\x00\x00", green)
	add("bXYZ", "XYZ \x00\x00\x00\x00", blue)
	add("gTRC", "para\x00\x00\x00\x00\x00\x03\x00\x00", []float64{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045})
	return append(head, body...)
}

func TestFromICC(t *testing.T) {
	if FromICC(profile([]float64{0.4361, 0.2225, 0.0139}, []float64{0.3851, 0.7169, 0.0971}, []float64{0.1431, 0.0606, 0.7141})) != nil {
		t.Error("sRGB needs no conversion")
	}
	p3 := profile([]float64{0.5151, 0.2412, -0.0011}, []float64{0.2920, 0.6922, 0.0419}, []float64{0.1571, 0.0666, 0.7841})
	for _, space := range []*Space{FromICC(p3), FromCodePoints(PrimariesP3, 0)} {
		im := &image.NRGBA{Pix: []byte{200, 100, 50, 255, 90, 90, 90, 255}}
		if space.Convert(im); !slices.Equal(im.Pix, []byte{215, 93, 31, 255, 90, 90, 90, 255}) {
			t.Errorf("Display P3 became %v", im.Pix)
		}
	}
	for n := range p3 {
		if FromICC(p3[:n]) != nil {
			t.Errorf("the first %d bytes were taken for a profile", n)
		}
	}
}
