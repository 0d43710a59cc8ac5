package engine

import (
	"encoding/base64"
	"encoding/binary"
	"math"

	"hyraxtube/internal/media"
)

// rank is an item's place in an order. No two items share one, and the highest
// comes first.
type rank struct {
	score     float64 // the start, the quality, or minus the distance
	*identity         // whose Number breaks ties; reading it is likely to miss the cache
}

// Every item's rank is between these.
var (
	top    = rank{math.Inf(1), &identity{number: math.MaxInt64}}
	bottom = rank{math.Inf(-1), &identity{number: math.MinInt64}}
)

func (r rank) below(s rank) bool {
	return r.score < s.score || r.score == s.score && r.number < s.number
}

func (r rank) compare(s rank) int {
	switch {
	case r.below(s):
		return -1
	case s.below(r):
		return +1
	}
	return 0
}

// A cursor is the rank of a page's last item, and the initial of its order. It
// names no position, so it stays good whatever comes and goes.
const cursorLen = 8 + 8 + 1

func (r rank) cursor(order Sort) string {
	raw := binary.BigEndian.AppendUint64(nil, math.Float64bits(r.score))
	raw = binary.BigEndian.AppendUint64(raw, uint64(r.number))
	return base64.RawURLEncoding.EncodeToString(append(raw, order[0]))
}

// parseCursor returns the rank that a page must stay below.
func parseCursor(cursor string, order Sort) (rank, error) {
	if cursor == "" {
		return top, nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	if err == nil && len(raw) == cursorLen && raw[cursorLen-1] == order[0] {
		r := rank{math.Float64frombits(binary.BigEndian.Uint64(raw)), &identity{number: int64(binary.BigEndian.Uint64(raw[8:]))}}
		if r.below(top) { // which NaN is not
			return r, nil
		}
	}
	return top, media.Errorf(media.ErrInvalid, "cursor: it is not the next of a page sorted by %s", order)
}
