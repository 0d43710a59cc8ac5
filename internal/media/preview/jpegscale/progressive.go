package jpegscale

// The scans that only a progressive JPEG has: T.81, annex G.

func (s *scan) refineDC(c *component, block int) {
	if bit, kept := s.uint(1), c.kept(block); len(kept) > 0 {
		kept[0] |= int16(bit << s.shift)
	}
}

func (s *scan) firstAC(c *component, block int) {
	if s.emptyBlocks > 0 {
		s.emptyBlocks--
		return
	}
	kept := c.kept(block)
	for k := s.first; k <= s.last; k++ {
		run, size := s.symbol(c.ac)
		if size == 0 && run != 15 {
			s.emptyBlocks = s.blockRun(run) - 1
			return
		}
		if k += run; size > 0 {
			c.set(block, kept, k, s.signed(size)<<s.shift)
		}
	}
}

func (s *scan) refineAC(c *component, block int) {
	kept, k := c.kept(block), s.first
	for ; k <= s.last && s.emptyBlocks == 0; k++ {
		run, size := s.symbol(c.ac)
		if size == 0 && run != 15 {
			s.emptyBlocks = s.blockRun(run)
			break
		}
		v := s.signed(min(size, 1)) << s.shift
		if k = s.refineUntil(run, c.nonzero[block], kept, k); v != 0 {
			c.set(block, kept, k, v)
		}
	}
	if s.emptyBlocks > 0 {
		s.emptyBlocks--
		if c.nonzero[block]>>k != 0 {
			s.refineUntil(64, c.nonzero[block], kept, k)
		}
	}
}

// refineUntil passes over a run of zero coefficients from the kth, reading one
// more bit of each other coefficient on the way. It returns the place of the
// zero that follows the run.
func (s *scan) refineUntil(run int, nonzero uint64, kept []int16, k int) int {
	for ; k <= s.last; k++ {
		if nonzero>>k&1 == 0 {
			if run--; run < 0 {
				break
			}
		} else if bit := int16(s.uint(1) << s.shift); k < len(kept) {
			if kept[k] < 0 {
				bit = -bit
			}
			kept[k] += bit
		}
	}
	return k
}

// blockRun reads the length of a run of blocks, given its logarithm.
func (s *scan) blockRun(log int) int { return 1<<log + int(s.uint(uint(log))) }

func (c *component) set(block int, kept []int16, k int, v int32) {
	c.nonzero[block] |= 1 << k
	if k < len(kept) {
		kept[k] = int16(v)
	}
}
