package static

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func get(path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	Serve(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w
}

func TestAssetsAreKeptForGood(t *testing.T) {
	w := get(Assets().Style)
	if w.Code != http.StatusOK || !strings.Contains(w.Header().Get("Cache-Control"), "immutable") {
		t.Errorf("the style came with %d and %v", w.Code, w.Header())
	}
	for _, rule := range []string{":root", ".stage"} { // from the first file and the last
		if !strings.Contains(w.Body.String(), rule) {
			t.Errorf("the style lacks %s", rule)
		}
	}
}

func TestOnlyCurrentURLsAreServed(t *testing.T) {
	for _, path := range []string{Prefix, Prefix + "000000000000/app.css", Prefix + "css/base.css"} {
		if w := get(path); w.Code != http.StatusNotFound {
			t.Errorf("%s: status %d", path, w.Code)
		}
	}
}

func TestWhatWasNotBuiltHasNoURL(t *testing.T) {
	if url := URL("absent.js"); url != "" {
		t.Errorf("its URL is %q", url)
	}
}
