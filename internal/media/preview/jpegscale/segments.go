package jpegscale

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"

	"hyraxtube/internal/media"
)

// The markers that matter here.
const (
	markBaseline    = 0xC0
	markExtended    = 0xC1
	markProgressive = 0xC2
	markHuffman     = 0xC4
	markRestart0    = 0xD0
	markRestart7    = 0xD7
	markStart       = 0xD8
	markEnd         = 0xD9
	markScan        = 0xDA
	markQuant       = 0xDB
	markInterval    = 0xDD
	markICC         = 0xE2
	markAdobe       = 0xEE
)

const (
	// maxScans bounds the passes over the picture, each of which can take a few
	// bytes to write. Encoders make about ten.
	maxScans = 64
	maxICC   = 64 << 10
)

var (
	errDamaged   = media.Errorf(media.ErrUnreadable, "the JPEG is damaged")
	errNoPicture = media.Errorf(media.ErrUnreadable, "the JPEG holds no picture")
	errCoding    = media.Errorf(media.ErrUnreadable, "the JPEG is not 8-bit and Huffman-coded")
)

// readToScan reads segments up to the header of the next scan, if there is one.
func (d *Decoder) readToScan() error {
	for d.scanHeader = nil; d.scanHeader == nil; {
		marker, err := d.nextMarker()
		if err != nil || marker == markEnd {
			return err
		}
		if marker >= markRestart0 && marker <= markStart {
			continue // these have no content
		}
		b, err := d.segment()
		if err != nil {
			return err
		}
		switch marker {
		case markBaseline, markExtended, markProgressive:
			err = d.readFrame(b, marker == markProgressive)
		case markHuffman:
			err = d.readHuffman(b)
		case markQuant:
			err = d.readQuant(b)
		case markScan:
			d.scanHeader = bytes.Clone(b)
		default:
			err = d.readOther(marker, b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// nextMarker passes over anything else, such as a scan that is not needed.
func (d *Decoder) nextMarker() (byte, error) {
	for {
		if _, err := d.in.ReadSlice(0xFF); errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return 0, err
		}
		next, err := d.in.Peek(1)
		if err != nil {
			return 0, err
		}
		if next[0] != 0 && next[0] != 0xFF {
			return d.in.ReadByte()
		}
	}
}

// segment returns a segment's content, which is valid until the next read.
func (d *Decoder) segment() ([]byte, error) {
	b, err := d.in.Peek(2)
	if err != nil {
		return nil, err
	}
	if b, err = d.in.Peek(max(2, int(binary.BigEndian.Uint16(b)))); err != nil {
		return nil, err
	}
	_, err = d.in.Discard(len(b))
	return b[2:], err
}

func (d *Decoder) readFrame(b []byte, progressive bool) error {
	if d.components != nil || len(b) < 6 || len(b) != 6+3*int(b[5]) || b[5] == 0 || b[5] == 2 || b[5] > 4 {
		return errDamaged
	}
	if b[0] != 8 {
		return errCoding
	}
	d.progressive = progressive
	d.size = image.Pt(int(binary.BigEndian.Uint16(b[3:])), int(binary.BigEndian.Uint16(b[1:])))
	if int64(d.size.X)*int64(d.size.Y) > media.MaxPixels {
		return media.Errorf(media.ErrUnreadable, "the JPEG has more than %.0f megapixels", media.MaxPixels/1e6)
	}
	for spec := b[6:]; len(spec) > 0; spec = spec[3:] {
		s := image.Pt(int(spec[1]>>4), int(spec[1]&15))
		if !s.In(image.Rect(1, 1, 5, 5)) {
			return errDamaged
		}
		if b[5] == 1 {
			s = image.Pt(1, 1) // sampling is relative to the other components
		}
		d.sampling = image.Pt(max(d.sampling.X, s.X), max(d.sampling.Y, s.Y))
		d.components = append(d.components, &component{id: spec[0], sampling: s, quant: &d.quant[spec[2]&3]})
	}
	units := d.units()
	for _, c := range d.components {
		c.blocks = image.Pt(units.X*c.sampling.X, units.Y*c.sampling.Y)
	}
	return nil
}

func (d *Decoder) readQuant(b []byte) error {
	for len(b) > 0 {
		table, width := &d.quant[b[0]&3], 1+int(b[0]>>4&1)
		if b = b[1:]; len(b) < 64*width {
			return errDamaged
		}
		for k := range table {
			if table[k] = uint16(b[0]); width == 2 {
				table[k] = binary.BigEndian.Uint16(b)
			}
			b = b[width:]
		}
	}
	return nil
}

func (d *Decoder) readOther(marker byte, b []byte) error {
	const iccHeader = "ICC_PROFILE\x00" // then the part's number and the count of parts
	switch {
	case marker&0xF0 == markBaseline: // lossless, hierarchical or arithmetic
		return errCoding
	case marker == markInterval && len(b) == 2:
		d.restartInterval = int(binary.BigEndian.Uint16(b))
	case marker == markAdobe && len(b) >= 12 && bytes.HasPrefix(b, []byte("Adobe")):
		d.transform = int(b[11])
	case marker == markICC && len(b) > len(iccHeader)+2 && bytes.HasPrefix(b, []byte(iccHeader)) && len(d.icc) < maxICC:
		d.icc = append(d.icc, b[len(iccHeader)+2:]...)
	}
	return nil
}

// units returns how many minimum coded units cover the picture.
func (d *Decoder) units() image.Point {
	return image.Pt(ceilDiv(d.size.X, 8*d.sampling.X), ceilDiv(d.size.Y, 8*d.sampling.Y))
}

// blocksUnder returns the blocks of c that a rectangle of pixels touches.
func (d *Decoder) blocksUnder(c *component, r image.Rectangle) image.Rectangle {
	w, h := 8*d.sampling.X, 8*d.sampling.Y
	return image.Rect(r.Min.X*c.sampling.X/w, r.Min.Y*c.sampling.Y/h,
		ceilDiv(r.Max.X*c.sampling.X, w), ceilDiv(r.Max.Y*c.sampling.Y, h))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
