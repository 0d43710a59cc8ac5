package hub_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/internal/media/mediatest"
)

// proxyAddr is where the proxy calls the hub from, and clients do not.
var proxyAddr = netip.MustParsePrefix("127.0.0.9/32")

// reverseProxy returns a proxy that is not yet started. Like nginx, it adds to
// an X-Forwarded-For that it is sent.
func reverseProxy(t *testing.T, hubURL string) *httptest.Server {
	t.Helper()
	target, err := url.Parse(hubURL)
	hubtest.Must(t, err)
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: proxyAddr.Addr().AsSlice()}}
	proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header["X-Forwarded-For"] = r.In.Header["X-Forwarded-For"]
			r.SetXForwarded()
		},
	})
	t.Cleanup(proxy.Close)
	return proxy
}

func TestOnlyATrustedProxyIsBelieved(t *testing.T) {
	t.Parallel()
	for name, trusted := range map[string]mediahttp.Proxies{"trusted": {proxyAddr}, "not trusted": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			believed := trusted != nil
			organiser, _ := hubtest.Start(t, hub.Config{TrustedProxies: trusted, VenueNets: hubtest.Loopback})
			plain, secure := reverseProxy(t, organiser.Hub), reverseProxy(t, organiser.Hub)
			plain.Start()
			secure.StartTLS()
			event := organiser.CreateEvent(nil)
			guest := organiser.Join(event, "North stand")
			guest.Hub = plain.URL

			// A phone's tunnel passes, and the phone is where the proxy says.
			event.JoinURL = strings.Replace(event.JoinURL, organiser.Hub, secure.URL, 1)
			phone := hubtest.NewPhone(t)
			phone.Hello.Direct = netip.MustParseAddrPort("127.0.0.1:4000")
			phone.Connect(event).Publish(hubtest.ReadFile(t, mediatest.Photo{}.Write(t)))
			content := guest.Find(event, "photo.jpg").Content()
			got := guest.Get(content, "User-Agent", "Mozilla/5.0", "X-Forwarded-For", "203.0.113.5")
			if redirected := strings.HasPrefix(got.Header.Get("Location"), "http://127.0.0.1:4000/"); redirected != believed {
				t.Errorf("a viewer in the venue got %d to %q", got.Status, got.Header.Get("Location"))
			}

			browser := secure.Client()
			browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, secure.URL+content, nil)
			request.Header = http.Header{"Authorization": {"Bearer " + guest.Token}, "User-Agent": {"Mozilla/5.0"}}
			answer, err := browser.Do(request)
			if hubtest.Must(t, err); answer.Body.Close() != nil || answer.StatusCode != http.StatusOK {
				t.Errorf("a page in HTTPS got %s", answer.Status)
			}
			if cookie := visit(t, browser, secure.URL+"/signin/"+hubtest.AdminToken).Header.Get("Set-Cookie"); strings.Contains(cookie, "; Secure") != believed {
				t.Errorf("the cookie is %s", cookie)
			}

			if believed {
				request.Header.Set("Origin", secure.URL)
				socket, _, err := websocket.Dial(t.Context(), secure.URL+"/api/v1/events/"+event.ID+"/live", //nolint:bodyclose // the socket owns it
					&websocket.DialOptions{HTTPClient: browser, HTTPHeader: request.Header})
				hubtest.Must(t, err)
				_ = socket.CloseNow()
			}
		})
	}
}

func TestWrongCodesAreCountedByTheForwardedAddress(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{TrustedProxies: mediahttp.Proxies{proxyAddr}})
	proxy := reverseProxy(t, organiser.Hub)
	proxy.Start()
	guess := func(from, claimed string) int {
		dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, proxy.URL+"/join/WRONG", nil)
		request.Header.Set("X-Forwarded-For", claimed)
		answer, err := (&http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}).RoundTrip(request)
		hubtest.Must(t, err)
		defer answer.Body.Close()
		return answer.StatusCode
	}
	claimed := netip.MustParseAddr("198.18.0.0")
	hubtest.Eventually(t, "the guesser is slowed, whoever they claim to be", func() bool {
		claimed = claimed.Next()
		return guess("127.0.0.2", claimed.String()) == http.StatusTooManyRequests
	})
	if got := guess("127.0.0.3", "127.0.0.2"); got != http.StatusNotFound {
		t.Errorf("another client of the proxy got %d", got)
	}
}
