package access

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"
)

// Key is the hash of a credential, and the only form in which one is stored.
type Key [sha256.Size]byte

// KeyOf hashes a credential. Generated ones hold 128 random bits, so a slow
// hash would add nothing.
func KeyOf(credential string) Key { return sha256.Sum256([]byte(credential)) }

// NewCredential returns a credential that cannot be guessed.
func NewCredential() string { return rand.Text() }

// codeLen gives a join code 60 bits. It has to stand up to guessing by
// itself, because a right code is never turned away for others' wrong ones.
const codeLen = 12

// NewCode returns a join code: capital letters, and the digits 2 to 7.
func NewCode() string { return rand.Text()[:codeLen] }

var typedCode = strings.NewReplacer(" ", "", "-", "", "0", "O", "1", "I", "8", "B")

// CleanCode returns the code that a guest meant by what they typed.
func CleanCode(typed string) string {
	return typedCode.Replace(strings.ToUpper(strings.TrimSpace(typed)))
}
