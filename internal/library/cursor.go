package library

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
)

// Cursors encrypts the index's cursors. One holds an item's Number, from whose
// gaps a guest could count the items that they may not see, in any event.
type Cursors struct {
	aead     cipher.AEAD
	nonceKey []byte
}

// NewCursors returns the Cursors of the hub with a secret, which a restart leaves valid.
func NewCursors(secret []byte) (Cursors, error) {
	keys, err := hkdf.Key(sha256.New, secret, nil, "search cursors", 64)
	if err != nil {
		return Cursors{}, err
	}
	block, err := aes.NewCipher(keys[:32])
	if err != nil {
		return Cursors{}, err
	}
	aead, err := cipher.NewGCM(block)
	return Cursors{aead, keys[32:]}, err
}

// wrap takes its nonce from the cursor, so that equal searches get equal answers.
func (c Cursors) wrap(cursor string) string {
	if cursor == "" {
		return ""
	}
	mac := hmac.New(sha256.New, c.nonceKey)
	mac.Write([]byte(cursor))
	nonce := mac.Sum(nil)[:c.aead.NonceSize()]
	return base64.RawURLEncoding.EncodeToString(c.aead.Seal(nonce, nonce, []byte(cursor), nil))
}

func (c Cursors) unwrap(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if n := c.aead.NonceSize(); err == nil && len(raw) > n {
		if cursor, err := c.aead.Open(nil, raw[:n], raw[n:], nil); err == nil {
			return string(cursor), nil
		}
	}
	return "", invalid("cursor", "it is not the next of a page from this hub")
}
