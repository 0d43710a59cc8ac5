package probe

import (
	"slices"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/heif"
)

var heifBrands = []string{"heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "mif2", "msf1"}

func (e *evidence) readHEIC(s span) error {
	for b := range s.boxes() {
		if b.cutOff() {
			return errCutOff
		}
	}
	f, err := heif.Read(s)
	if err != nil {
		return err
	}
	if f.CutOff {
		return errCutOff
	}
	if slices.ContainsFunc(f.Primary.Tiles, func(t heif.Tile) bool { return t.Codec != "hvc1" }) {
		return unknown("a HEIF picture that is not coded in HEVC")
	}
	if heicUnfilled(s, f.Primary.Tiles) {
		return errCutOff
	}
	e.Kind, e.Format = media.Photo, media.HEIC
	e.Width, e.Height = f.Primary.Size()
	// Damaged tags lose only themselves. The size is already turned, so the
	// orientation in EXIF, which repeats that turn, is dropped.
	if block, err := f.Exif(); err == nil {
		e.readEXIF(block)
	}
	if packet, err := f.XMP(); err == nil {
		e.readXMP(packet)
	}
	e.readSamsungTrailer(s)
	return nil
}
