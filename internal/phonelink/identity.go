package phonelink

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base32"
	"errors"
	"fmt"
	"strings"
)

// ErrWrongHub reports a server that does not hold the key in the join URL.
var ErrWrongHub = errors.New("the server at this address is not the hub that made the join URL")

// Fingerprint names a hub's public key with 130 bits of its hash.
type Fingerprint string

const fingerprintLen = 26

func fingerprint(cert *x509.Certificate) Fingerprint {
	sum := sha256.Sum256(cert.RawSubjectPublicKeyInfo)
	return Fingerprint(strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:fingerprintLen]))
}

// pinned returns TLS settings that trust the key f and nothing else.
func (f Fingerprint) pinned() *tls.Config {
	return &tls.Config{
		MinVersion:         tls.VersionTLS13,
		InsecureSkipVerify: true, //nolint:gosec // the pin below takes the place of names and authorities
		VerifyConnection: func(state tls.ConnectionState) error {
			if fingerprint(state.PeerCertificates[0]) != f {
				return ErrWrongHub
			}
			return nil
		},
	}
}

// Identity is a hub's key.
type Identity struct {
	Fingerprint Fingerprint
	tls         *tls.Config
}

// NewIdentity derives the key from a secret that the hub keeps.
func NewIdentity(secret []byte) (*Identity, error) {
	seed := sha256.Sum256(secret)
	key := ed25519.NewKeyFromSeed(seed[:])
	template := &x509.Certificate{}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("make the hub's certificate: %w", err)
	}
	cert, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, fmt.Errorf("read the hub's certificate: %w", err)
	}
	return &Identity{Fingerprint: fingerprint(cert), tls: &tls.Config{
		MinVersion:             tls.VersionTLS13,
		Certificates:           []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}},
		SessionTicketsDisabled: true,
	}}, nil
}
