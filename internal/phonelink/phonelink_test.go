package phonelink

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

func TestAGrantHoldsOnlyAsItWasSigned(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const key SigningKey = "key"
		g := Grant{File: media.Digest{rapid.Byte().Draw(t, "file")}, Epoch: rapid.Int64Min(0).Draw(t, "epoch"), Expires: time.Unix(1.8e9, 0)}
		signed := key.Sign(netip.MustParseAddrPort("[::1]:80"), g)
		if got, err := key.Verify(signed, g.Expires); err != nil || got != g {
			t.Fatalf("got %+v, %v", got, err)
		}
		text := []byte(signed.RequestURI())
		at := rapid.IntRange(1, len(text)-1).Draw(t, "at")
		text[at] = rapid.SampledFrom([]byte("0123456789abcdef")).Filter(func(b byte) bool { return b != text[at] }).Draw(t, "to")
		changed, err := signed.Parse(string(text))
		if err != nil {
			t.Fatal(err)
		}
		_, tampered := key.Verify(changed, g.Expires)
		_, expired := key.Verify(signed, g.Expires.Add(time.Second))
		_, otherCall := SigningKey("other").Verify(signed, g.Expires)
		_, noCall := SigningKey("").Verify(SigningKey("").Sign(netip.AddrPort{}, g), g.Expires)
		for i, err := range []error{tampered, expired, otherCall, noCall} {
			if !errors.Is(err, media.ErrForbidden) {
				t.Fatalf("case %d: %v", i, err)
			}
		}
	})
}

func TestParseJoinURL(t *testing.T) {
	want := JoinURL{Base: "http://[::1]:8080", Code: "CODE", Key: Fingerprint(strings.Repeat("k", fingerprintLen))}
	for _, s := range []string{want.String(), " " + want.String() + "/?from=card\n"} {
		if got, err := ParseJoinURL(s); err != nil || got != want {
			t.Errorf("%q: %+v, %v", s, got, err)
		}
	}
	for _, s := range []string{"", "CODE", "http://hub/join/CODE", want.String()[:len(want.String())-1], "ftp" + want.String()[4:]} {
		if _, err := ParseJoinURL(s); !errors.Is(err, media.ErrInvalid) {
			t.Errorf("%q: %v", s, err)
		}
	}
}

func TestAnAgentOfAnotherVersionIsToldWhy(t *testing.T) {
	id, err := NewIdentity([]byte("secret"))
	if err != nil {
		t.Fatal(err)
	}
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = id.Accept(w, r) }))
	defer hub.Close()
	link, err := Dial(t.Context(), JoinURL{Base: hub.URL, Key: id.Fingerprint}, netip.Addr{})
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	var a answer
	if err := errors.Join(link.tunnel.send(Hello{Version: Version + 1}), link.tunnel.receive(&a)); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(a.Refusal, "speaks protocol 2") {
		t.Errorf("the answer is %+v", a)
	}
}
