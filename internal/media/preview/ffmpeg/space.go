package ffmpeg

import "hyraxtube/internal/media/preview/colour"

// ffmpeg's names for the code points that need converting.
var (
	primariesByName = map[string]int{"bt2020": colour.PrimariesBT2020, "smpte432": colour.PrimariesP3}
	transferByName  = map[string]int{"smpte2084": colour.TransferPQ, "arib-std-b67": colour.TransferHLG}
)

// Space returns the colour space that ffmpeg has these names for, or nil if it
// is as good as sRGB. Tone mapping is package colour's because the filter that
// ffmpeg needs for it is missing from some builds.
func Space(primaries, transfer string) *colour.Space {
	return colour.FromCodePoints(primariesByName[primaries], transferByName[transfer])
}
