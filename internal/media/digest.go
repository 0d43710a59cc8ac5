package media

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest identifies an original's bytes. Package chunk computes it.
type Digest [sha256.Size]byte

// ParseDigest reads the hexadecimal form that String writes.
func ParseDigest(s string) (Digest, error) {
	var d Digest
	err := d.UnmarshalText([]byte(s))
	return d, err
}

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// MarshalText implements encoding.TextMarshaler.
func (d Digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Digest) UnmarshalText(text []byte) error {
	if len(text) == hex.EncodedLen(len(d)) {
		if _, err := hex.Decode(d[:], text); err == nil {
			return nil
		}
	}
	return Errorf(ErrInvalid, "a digest is %d hexadecimal digits", hex.EncodedLen(len(d)))
}
