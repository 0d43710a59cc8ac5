package phoneagent_test

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
)

// sign returns a URL for an entry on the phone's first call.
func (h *hub) sign(e phonelink.Entry, epoch int64, life time.Duration) *url.URL {
	client, hello := h.call(1)
	return client.Key.Sign(hello.Direct, phonelink.Grant{File: e.Digest, Epoch: epoch, Expires: time.Now().Add(life)})
}

type answer struct {
	status int
	header http.Header
	body   io.Reader
}

func request(t *testing.T, method string, u *url.URL, span string) answer {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, u.String(), nil)
	check(t, err)
	req.Close = true
	if span != "" {
		req.Header.Set("Range", "bytes="+span)
	}
	resp, err := http.DefaultClient.Do(req)
	check(t, err)
	t.Cleanup(func() { _ = resp.Body.Close() })
	return answer{resp.StatusCode, resp.Header, resp.Body}
}

func TestServesSignedRanges(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.Listen = "127.0.0.1:0"
	content := p.film("goal.mp4", during())
	p.start()
	e := h.published("goal.mp4")
	signed := h.sign(e, 0, time.Hour)

	for span, want := range map[string][]byte{
		"": content, "0-1": content[:2], "262000-530000": content[262000:530001], "-100": content[len(content)-100:],
	} {
		a := request(t, http.MethodGet, signed, span)
		got, err := io.ReadAll(a.body)
		if err != nil || !bytes.Equal(got, want) || a.header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("range %q: status %d, %d bytes, %v, %v", span, a.status, len(got), a.header, err)
		}
	}

	unsigned, forged := *signed, *h.sign(phonelink.Entry{}, 0, time.Hour)
	unsigned.RawQuery, forged.Path = "", signed.Path
	for name, c := range map[string]struct {
		method string
		url    *url.URL
		span   string
		want   int
	}{
		"head":         {http.MethodHead, signed, "", http.StatusOK},
		"past the end": {http.MethodGet, signed, "9999999-", http.StatusRequestedRangeNotSatisfiable},
		"post":         {http.MethodPost, signed, "", http.StatusForbidden},
		"unsigned":     {http.MethodGet, &unsigned, "", http.StatusForbidden},
		"another's":    {http.MethodGet, &forged, "", http.StatusForbidden},
		"not shared":   {http.MethodGet, h.sign(phonelink.Entry{}, 0, time.Hour), "", http.StatusForbidden},
		"expired":      {http.MethodGet, h.sign(e, 0, -time.Minute), "", http.StatusForbidden},
	} {
		if got := request(t, c.method, c.url, c.span).status; got != c.want {
			t.Errorf("%s: status %d, want %d", name, got, c.want)
		}
	}
}

func TestStreamsStopWithTheirGrant(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.film("goal.mp4", mediatest.Clip{Start: ago(time.Hour), Padding: 32 << 20}) // more than sockets buffer
	p.start()
	e := h.published("goal.mp4")
	client, _ := h.call(1)
	expectStop := func(signed *url.URL, revoke func()) {
		t.Helper()
		stream := request(t, http.MethodGet, signed, "")
		revoke()
		if n, err := io.Copy(io.Discard, stream.body); stream.status != http.StatusOK || err == nil {
			t.Errorf("status %d, and %d bytes with the error %v", stream.status, n, err)
		}
		if got := request(t, http.MethodGet, signed, "").status; got != http.StatusForbidden {
			t.Errorf("afterwards, status %d", got)
		}
	}
	expectStop(h.sign(e, 0, time.Hour), func() {
		check(t, client.Tell(t.Context(), []phonelink.Notice{{Digest: e.Digest, Version: 1, State: media.Live, Epoch: 1}}))
	})
	expectStop(h.sign(e, 1, time.Hour), func() {
		check(t, client.Close())
		h.call(2)
	})
}

func TestSilentlyChangedBytesAreNotServed(t *testing.T) {
	t.Parallel()
	for span, status := range map[string]int{"-10": http.StatusServiceUnavailable, "": http.StatusOK} {
		h := newHub(t)
		p := newPhone(t, h)
		p.start()
		e := p.share("goal.mp4")
		p.tamper("goal.mp4")
		a := request(t, http.MethodGet, h.sign(e, 0, time.Hour), span)
		if n, _ := io.Copy(io.Discard, a.body); a.status != status || n > 512<<10 {
			t.Errorf("range %q: status %d with %d bytes, though the third chunk is wrong", span, a.status, n)
		}
		if !h.next(e).Gone {
			t.Error("the digest is still offered")
		}
		h.await("the file's true digest", func(n phonelink.Entry) bool { return n.Replaces == e.Digest })
	}
}
