package sealed

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"

	"filippo.io/age"

	"hyraxtube/internal/media"
)

// Name is all that a lender knows a copy by. It differs from phone to phone.
type Name = [aes.BlockSize]byte

// An id is one block, so its name can be turned back into it without a table.
var _ [media.IDLen]byte = Name{}

// Key seals the copies on one phone. It never leaves the hub.
type Key struct {
	names    cipher.Block
	fileKeys cipher.AEAD
}

// NewKey derives a phone's key from the hub's secret, so a restored hub has it too.
func NewKey(secret []byte, phone media.PhoneID) Key {
	derive := func(use string) cipher.Block {
		return must(aes.NewCipher(must(hkdf.Key(sha256.New, secret, nil, "lent "+use+" "+string(phone), 32))))
	}
	return Key{names: derive("names"), fileKeys: must(cipher.NewGCMWithRandomNonce(derive("file keys")))}
}

// must is for calls that fail only on sizes, which are constants here.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Name returns the name of an item's copy.
func (k Key) Name(id media.ItemID) (name Name) {
	copy(name[:], id)
	k.names.Encrypt(name[:], name[:])
	return name
}

// Item is the reverse of Name. A name that the hub never gave is that of no item.
func (k Key) Item(name Name) media.ItemID {
	k.names.Decrypt(name[:], name[:])
	return media.ItemID(name[:])
}

// stanzaType marks the one stanza in a piece's header.
const stanzaType = "hyrax"

// slot is the age recipient and identity of one piece of one item. Age's own
// recipients are public keys, which say nothing of who encrypted to them; this
// one opens only what the hub sealed for this very place.
type slot struct {
	fileKeys cipher.AEAD
	place    []byte
}

func (k Key) slot(id media.ItemID, piece int64) slot {
	return slot{k.fileKeys, binary.BigEndian.AppendUint64([]byte(id), uint64(piece))}
}

func (s slot) Wrap(fileKey []byte) ([]*age.Stanza, error) {
	return []*age.Stanza{{Type: stanzaType, Body: s.fileKeys.Seal(nil, nil, fileKey, s.place)}}, nil //nolint:gosec // the AEAD makes its own random nonce
}

func (s slot) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	if len(stanzas) != 1 || stanzas[0].Type != stanzaType {
		return nil, age.ErrIncorrectIdentity
	}
	return s.fileKeys.Open(nil, nil, stanzas[0].Body, s.place)
}
