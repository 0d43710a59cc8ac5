package https

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
)

func loadFiles(cert, key string) (*tls.Certificate, error) {
	if cert == "" || key == "" {
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	pair, err := tls.LoadX509KeyPair(cert, key)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	return &pair, nil
}

func hostOfFiles(cert, key, preferred string) (string, error) {
	pair, err := loadFiles(cert, key)
	if err != nil {
		return "", err
	}
	for _, host := range append([]string{preferred}, pair.Leaf.DNSNames...) {
		if !strings.Contains(host, "*") && pair.Leaf.VerifyHostname(host) == nil {
			return host, nil
		}
	}
	return preferred, nil
}

// files is a certificate that another program renews.
type files struct {
	cert, key string

	mu      sync.Mutex // guards what follows
	tried   [2]stamp
	current *tls.Certificate
}

type stamp struct{ size, modified int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{} // loading says why
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// get looks at the files for each handshake, which costs far more. While they
// do not make a pair, as when only one has been replaced, it keeps the last.
func (f *files) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := [2]stamp{stampOf(f.cert), stampOf(f.key)}
	if now == f.tried && f.current != nil {
		return f.current, nil
	}
	f.tried = now
	pair, err := loadFiles(f.cert, f.key)
	switch {
	case err == nil:
		f.current = pair
		slog.Info("certificate loaded", "file", f.cert, "expires", pair.Leaf.NotAfter)
	case f.current == nil:
		return nil, err
	default:
		slog.Warn("the certificate's files changed and cannot be used; keeping the last", "err", err)
	}
	return f.current, nil
}
