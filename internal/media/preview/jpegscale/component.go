package jpegscale

import (
	"image"
	"slices"
)

// zigzag maps a coefficient's place in the file to its place in an 8×8 block.
var zigzag = func() (order [64]int) {
	k := 0
	for diagonal := range 15 {
		for i := max(0, diagonal-7); i <= min(diagonal, 7); i++ {
			row := i
			if diagonal%2 == 0 {
				row = diagonal - i
			}
			order[k] = row*8 + diagonal - row
			k++
		}
	}
	return order
}()

// A component is one channel of the picture, cut into blocks of 8×8 samples.
type component struct {
	id       byte
	sampling image.Point // blocks in a minimum coded unit
	blocks   image.Point // in the picture, padded to whole units
	quant    *[64]uint16

	// What is kept: the first few coefficients of every block, or all the
	// coefficients of a few blocks.
	perBlock int
	leading  []int16
	whole    map[int]*[64]int16
	// nonzero has a bit for each coefficient of each block, kept or not, since
	// a refining scan cannot be parsed without knowing which are set.
	nonzero     []uint64
	rowsDecoded int

	// The state of the current scan.
	dc, ac     *huffman
	previousDC int32
}

// keepCorner keeps the n×n lowest frequencies of every block.
func (c *component) keepCorner(n int) {
	c.perBlock = slices.Index(zigzag[:], (n-1)*8+n-1) + 1
	c.leading = make([]int16, c.blocks.X*c.blocks.Y*c.perBlock)
}

// keepWhole keeps everything of some blocks.
func (c *component) keepWhole(blocks image.Rectangle) {
	if c.whole == nil {
		c.whole = map[int]*[64]int16{}
	}
	for y := blocks.Min.Y; y < blocks.Max.Y; y++ {
		for x := blocks.Min.X; x < blocks.Max.X; x++ {
			c.whole[y*c.blocks.X+x] = new([64]int16)
		}
	}
}

// needsAC reports whether anything but the mean of a block is kept.
func (c *component) needsAC() bool { return c.perBlock > 1 || c.whole != nil }

// kept returns the kept coefficients of a block, in the file's order.
func (c *component) kept(block int) []int16 {
	if c.whole != nil {
		if all := c.whole[block]; all != nil {
			return all[:]
		}
	}
	return c.leading[block*c.perBlock:][:c.perBlock]
}
