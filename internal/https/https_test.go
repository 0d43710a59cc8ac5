package https

import (
	"encoding/pem"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// put writes a file that was last changed at a second of its own.
func put(t *testing.T, path string, data []byte, second int64) {
	t.Helper()
	if os.WriteFile(path, data, 0o600) != nil || os.Chtimes(path, time.Time{}, time.Unix(second, 0)) != nil {
		t.Fatal("cannot write", path)
	}
}

func pairFor(hosts ...string) (cert, key []byte) {
	both := must(sign(hosts, time.Now()))
	_, key = pem.Decode(both)
	return both[:len(both)-len(key)], key
}

func TestFilesAreReadAgainWhenRenewed(t *testing.T) {
	dir := t.TempDir()
	config := Config{CertFile: filepath.Join(dir, "cert"), KeyFile: filepath.Join(dir, "key")}
	cert, key := pairFor("*.old.test", "old.test", "192.168.1.20")
	put(t, config.CertFile, cert, 1)
	put(t, config.KeyFile, key, 1)
	for lan, want := range map[string]string{"192.168.1.20": "192.168.1.20", "10.0.0.1": "old.test"} {
		if got := must(config.Check(lan)); got != want {
			t.Errorf("links at %s name %s", lan, got)
		}
	}

	certificate := must(Open(t.Context(), config, Site{}))
	serves := func(host string) {
		t.Helper()
		if err := must(certificate.TLS.GetCertificate(nil)).Leaf.VerifyHostname(host); err != nil {
			t.Fatal(err)
		}
	}
	cert, key = pairFor("new.test")
	put(t, config.CertFile, cert, 2)
	serves("old.test")
	put(t, config.KeyFile, key, 2)
	serves("new.test")
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	serves("new.test")
}

func TestASelfSignedCertificateLastsWhileItSuits(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, selfSignedFile)
	serial := func(hosts ...string) string {
		t.Helper()
		leaf := must(selfSigned(t.Context(), Site{Dir: dir, Hosts: hosts})).Leaf
		if leaf.VerifyHostname(hosts[0]) != nil || leaf.IsCA || time.Until(leaf.NotAfter) < selfSignedMargin {
			t.Fatalf("for %s it has %v %v, until %v", hosts[0], leaf.IPAddresses, leaf.DNSNames, leaf.NotAfter)
		}
		return leaf.SerialNumber.String()
	}
	first := serial("192.168.1.20", "172.17.0.1")
	if must(os.Stat(path)).Mode().Perm() != 0o600 {
		t.Error("others can read the key")
	}
	if serial("192.168.1.20", "172.18.0.1") != first || serial("hub.test") == first {
		t.Error("it does not change with the address in links, and that alone")
	}
	put(t, path, must(sign([]string{"hub.test"}, time.Now().Add(-selfSignedLife))), 1)
	serial("hub.test")
	put(t, path, []byte("-----BEGIN"), 1)
	serial("hub.test")
}
