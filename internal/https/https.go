// Package https gets the hub its certificate: from files, from an ACME
// authority, or by signing its own. Only ACME calls out.
package https

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/netip"
)

// Config says where the certificate comes from. The zero Config is no HTTPS.
type Config struct {
	CertFile, KeyFile string // PEM
	SelfSigned        bool
	ACME              ACME
}

// On reports whether the hub is to speak HTTPS.
func (c Config) On() bool { return c != Config{} }

// Check checks the config, and returns the host that the certificate is for:
// preferred, unless it will not be valid for that and names another.
func (c Config) Check(preferred string) (host string, err error) {
	files, acme := c.CertFile != "" || c.KeyFile != "", c.ACME != ACME{}
	switch {
	case files && acme || c.SelfSigned && (files || acme):
		return "", errors.New("choose one of --tls-cert, --tls-self-signed and --acme-domain")
	case files:
		return hostOfFiles(c.CertFile, c.KeyFile, preferred)
	case acme:
		return c.ACME.Domain, c.ACME.check()
	}
	return preferred, nil
}

// Site is what a certificate is for.
type Site struct {
	Dir string // in which to keep certificates and keys
	// Hosts holds the name or address in the hub's links, and then its others.
	Hosts []string
	// Secure and Plain are where it listens; Plain is zero if it does not.
	Secure, Plain netip.AddrPort
}

// Certificate is a certificate that stays current.
type Certificate struct {
	TLS  *tls.Config
	acme *acme
}

// Open returns the certificate of a config that has been checked. With ACME it
// does not wait for the authority; handshakes fail until there is a first one.
func Open(ctx context.Context, c Config, site Site) (_ *Certificate, err error) {
	certificate := &Certificate{TLS: &tls.Config{MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}}}
	switch {
	case c.SelfSigned:
		certificate.TLS.Certificates = make([]tls.Certificate, 1)
		certificate.TLS.Certificates[0], err = selfSigned(ctx, site)
	case c.CertFile != "":
		files := &files{cert: c.CertFile, key: c.KeyFile}
		certificate.TLS.GetCertificate = files.get
		_, err = files.get(nil)
	default:
		certificate.acme, err = openACME(ctx, c.ACME, site, certificate.TLS)
	}
	return certificate, err
}

// Answering returns a handler that answers an authority's challenges, and
// leaves other requests to next.
func (c *Certificate) Answering(next http.Handler) http.Handler {
	if c.acme == nil {
		return next
	}
	return c.acme.issuer.HTTPChallengeHandler(next)
}

// Close stops renewing.
func (c *Certificate) Close() {
	if c.acme != nil {
		c.acme.close()
	}
}
