package https

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"
)

const (
	selfSignedFile = "self-signed.pem"

	day = 24 * time.Hour
	// selfSignedLife is within the 825 days that Apple's systems allow.
	selfSignedLife = 800 * day
	// selfSignedMargin is the life that a certificate must have left at a start.
	selfSignedMargin = 60 * day
)

// selfSigned returns the certificate that it made before, for as long as that
// suits the site, since each new one has every guest pass a warning again.
func selfSigned(ctx context.Context, site Site) (tls.Certificate, error) {
	path := filepath.Join(site.Dir, selfSignedFile)
	pair, err := tls.LoadX509KeyPair(path, path)
	if err != nil || pair.Leaf.VerifyHostname(site.Hosts[0]) != nil || time.Until(pair.Leaf.NotAfter) < selfSignedMargin {
		// A file that a crash cut short does not load, and so is made again.
		both, err := sign(site.Hosts, time.Now())
		if err == nil {
			err = errors.Join(os.MkdirAll(site.Dir, 0o700), os.WriteFile(path, both, 0o600))
		}
		if err == nil {
			pair, err = tls.X509KeyPair(both, both)
		}
		if err != nil {
			return pair, fmt.Errorf("make a self-signed certificate: %w", err)
		}
	}
	slog.InfoContext(ctx, "the certificate is self-signed", "sha256", fmt.Sprintf("%X", sha256.Sum256(pair.Leaf.Raw)), "expires", pair.Leaf.NotAfter)
	return pair, nil
}

// sign returns a new certificate and its key, in PEM. It is no authority, so a
// guest who chooses to trust it trusts it for these hosts alone.
func sign(hosts []string, now time.Time) ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "HyraxTube"},
		NotBefore: now.Add(-2 * day), NotAfter: now.Add(selfSignedLife), // phones' clocks can be slow
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		BasicConstraintsValid: true,
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	var both bytes.Buffer
	err = errors.Join(err, pem.Encode(&both, &pem.Block{Type: "CERTIFICATE", Bytes: signed}), pem.Encode(&both, &pem.Block{Type: "PRIVATE KEY", Bytes: private}))
	return both.Bytes(), err
}
