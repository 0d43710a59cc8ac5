package hub_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"hyraxtube/internal/https"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	hubtest.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// startPebble runs an ACME authority, to which every name is 127.0.0.1 and
// which puts its challenges to the ports of the two addresses. It returns the
// root of what it issues.
func startPebble(t *testing.T, plain, secure string) (_ https.ACME, root *x509.CertPool, stop func()) {
	t.Helper()
	data := t.TempDir()
	_, stopSigner := startHub(t, hub.Config{Data: data, HTTPS: https.Config{SelfSigned: true}})
	stopSigner()
	own, address, management, dns := selfSignedFile(data), freeAddress(t), freeAddress(t), freeAddress(t)
	config, err := json.Marshal(hubtest.Fields{"pebble": hubtest.Fields{
		"listenAddress": address, "managementListenAddress": management, "certificate": own, "privateKey": own,
		"httpPort": netip.MustParseAddrPort(plain).Port(), "tlsPort": netip.MustParseAddrPort(secure).Port(),
	}})
	hubtest.Must(t, err)
	configFile := filepath.Join(data, "pebble.json")
	hubtest.Must(t, os.WriteFile(configFile, config, 0o600))

	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	for _, args := range [][]string{
		{"pebble-challtestsrv", "-dns01", dns, "-defaultIPv6", "", "-management", freeAddress(t), "-http01", "", "-https01", "", "-tlsalpn01", ""},
		{"pebble", "-config", configFile, "-dnsserver", dns},
	} {
		cmd := exec.CommandContext(ctx, mediatest.Program(t, args[0]), args[1:]...)
		cmd.Env = []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}
		hubtest.Must(t, cmd.Start())
		running.Go(func() { _ = cmd.Wait() })
	}
	for _, listening := range []string{address, management, dns} {
		hubtest.Eventually(t, "Pebble listens", func() bool {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", listening)
			return err == nil && conn.Close() == nil
		})
	}
	answer, err := trusting(t, own).Get("https://" + management + "/roots/0")
	hubtest.Must(t, err)
	defer answer.Body.Close()
	certificate, err := io.ReadAll(answer.Body)
	hubtest.Must(t, err)
	root = x509.NewCertPool()
	root.AppendCertsFromPEM(certificate)
	return https.ACME{Domain: "hub.test", Directory: "https://" + address + "/dir", RootsFile: own}, root, stop
}

func TestACME(t *testing.T) {
	t.Parallel()
	for _, challenge := range []string{"TLS-ALPN", "HTTP"} {
		t.Run(challenge, func(t *testing.T) {
			t.Parallel()
			plain, secure := freeAddress(t), freeAddress(t)
			config, challenged := hub.Config{Data: t.TempDir(), Listen: secure}, secure
			if challenge == "HTTP" { // the other kind goes where nobody answers
				config.Listen, config.TLSListen, challenged = plain, secure, freeAddress(t)
			}
			acme, root, stopPebble := startPebble(t, plain, challenged)
			config.HTTPS.ACME = acme
			handshake := func() error {
				conn, err := (&tls.Dialer{Config: &tls.Config{RootCAs: root, ServerName: acme.Domain}}).DialContext(t.Context(), "tcp", secure)
				if err != nil {
					return err
				}
				return conn.Close()
			}

			h, stop := startHub(t, config)
			if _, port, _ := net.SplitHostPort(secure); h.SecureURL() != "https://hub.test:"+port {
				t.Errorf("HTTPS is at %s", h.SecureURL())
			}
			hubtest.Eventually(t, "the hub has a certificate", func() bool { return handshake() == nil })

			stop()
			stopPebble()
			startHub(t, config)
			hubtest.Must(t, handshake())
			tool, err := hub.OpenTool(t.Context(), config.Data)
			hubtest.Must(t, err)
			defer tool.Close()
			hubtest.Must(t, tool.CatchUp(t.Context()))
		})
	}
}
