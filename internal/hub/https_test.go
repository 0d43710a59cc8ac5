package hub_test

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"hyraxtube/internal/https"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// startHub is hubtest.Start for a test that needs the hub's addresses.
func startHub(t *testing.T, config hub.Config) (h *hub.Hub, stop func()) {
	t.Helper()
	if config.AdminToken = hubtest.AdminToken; config.Listen == "" {
		config.Listen = "127.0.0.1:0"
	}
	h, err := hub.Start(t.Context(), config)
	hubtest.Must(t, err)
	stop = sync.OnceFunc(func() { hubtest.Must(t, h.Close()) })
	t.Cleanup(stop)
	return h, stop
}

func selfSignedFile(data string) string { return filepath.Join(data, "tls", "self-signed.pem") }

// trusting returns a browser that trusts only the certificate in a file.
func trusting(t *testing.T, path string) *http.Client {
	t.Helper()
	certificate, err := os.ReadFile(path)
	hubtest.Must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	jar, _ := cookiejar.New(nil)
	return &http.Client{Jar: jar, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableKeepAlives: true}}
}

// visit returns the answer to a GET, without its body.
func visit(t *testing.T, browser *http.Client, url string) http.Response {
	t.Helper()
	answer, err := browser.Get(url)
	hubtest.Must(t, err)
	_ = answer.Body.Close()
	return *answer
}

func TestHTTPSBesidePlainHTTP(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	h, _ := startHub(t, hub.Config{Data: data, HTTPS: https.Config{SelfSigned: true}, TLSListen: "127.0.0.1:0"})
	for _, urls := range [][2]string{{h.PublicURL(), h.SecureURL()}, {h.SecureURL(), h.PublicURL()}} {
		browser := trusting(t, selfSignedFile(data))
		visit(t, browser, urls[0]+"/signin/"+hubtest.AdminToken)
		if got := visit(t, browser, urls[1]+"/api/v1/events"); got.StatusCode != http.StatusOK || (got.ProtoMajor == 2) != (urls[1] == h.SecureURL()) {
			t.Errorf("signed in at %s, %s answers %s %s", urls[0], urls[1], got.Proto, got.Status)
		}
	}

	organiser := hubtest.Client{T: t, Hub: h.URL(), Token: hubtest.AdminToken}
	event := organiser.CreateEvent(nil)
	if !strings.HasPrefix(event.JoinURL, "http://") {
		t.Errorf("guests join at %s", event.JoinURL)
	}
	event.JoinURL = strings.Replace(event.JoinURL, h.PublicURL(), h.SecureURL(), 1)
	file := hubtest.ReadFile(t, mediatest.Photo{}.Write(t))
	hubtest.NewPhone(t).Connect(event).Publish(file)
	if got := organiser.Get(organiser.Find(event, file.Name).Content()).Expect(http.StatusOK); int64(len(got.Body)) != file.Size {
		t.Errorf("%d bytes came through a tunnel in HTTPS", len(got.Body))
	}
	event.JoinURL = event.JoinURL[:len(event.JoinURL)-8] + "aaaaaaaa"
	if _, err := hubtest.NewPhone(t).Call(event); err == nil {
		t.Error("a phone joined a hub with the wrong key")
	}
}

func TestHTTPSAlone(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	h, stop := startHub(t, hub.Config{Data: data, HTTPS: https.Config{SelfSigned: true}})
	browser := trusting(t, selfSignedFile(data))
	browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if cookie := visit(t, browser, h.PublicURL()+"/signin/"+hubtest.AdminToken).Header.Get("Set-Cookie"); !strings.Contains(cookie, "; Secure") || h.SecureURL() != h.PublicURL() {
		t.Errorf("the cookie is %s at %s", cookie, h.SecureURL())
	}
	tool, err := hub.OpenTool(t.Context(), data)
	hubtest.Must(t, err)
	defer tool.Close()
	hubtest.Must(t, tool.CatchUp(t.Context()))

	stop()
	h, _ = startHub(t, hub.Config{Data: data, HTTPS: https.Config{SelfSigned: true}})
	visit(t, browser, h.PublicURL()+"/healthz") // with the certificate that it trusted before
}

func TestHTTPSMistakes(t *testing.T) {
	t.Parallel()
	own := https.Config{SelfSigned: true}
	for want, config := range map[string]hub.Config{
		"--tls-listen needs":    {TLSListen: "127.0.0.1:0"},
		"choose one":            {HTTPS: https.Config{SelfSigned: true, CertFile: "a"}},
		"go together":           {HTTPS: https.Config{KeyFile: "a"}},
		"no such file":          {HTTPS: https.Config{CertFile: "a", KeyFile: "a"}},
		"need --acme-domain":    {HTTPS: https.Config{ACME: https.ACME{Email: "a@example.org"}}},
		"is not a name":         {HTTPS: https.Config{ACME: https.ACME{Domain: "https://hub.test", Directory: "https://127.0.0.1:1"}}},
		"must begin with https": {HTTPS: own, PublicURL: "http://hub.test"},
		"must be https://hub":   {PublicURL: "http://hub.test", SecureURL: "https://other.test"},
	} {
		config.Data, config.Listen = t.TempDir(), "127.0.0.1:0"
		if _, err := hub.Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}
