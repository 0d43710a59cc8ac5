// Package static holds the pages' style, script and icon, and serves them at
// URLs that change whenever they do.
//
// The style is embedded as written. The script is what "npm run build" makes
// of src/, and a binary built without that step has none.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
)

//go:embed css icon.svg all:dist
var files embed.FS

// Prefix begins the path of every asset.
const Prefix = "/static/"

type asset struct {
	url, contentType string
	content          []byte
}

var assets = []*asset{&style, &script, &icon}

var (
	style  = join("css/*.css", "app.css", "text/css; charset=utf-8")
	script = join("dist/app.js", "app.js", "text/javascript; charset=utf-8")
	icon   = join("icon.svg", "icon.svg", "image/svg+xml")
)

// URLs says where the assets are. Script is empty if it was not built.
type URLs struct{ Style, Script, Icon string }

// Assets returns the URLs for a page to link.
func Assets() URLs { return URLs{style.url, script.url, icon.url} }

// join makes one asset of the files that match a pattern, in order of name.
func join(pattern, name, contentType string) asset {
	a := asset{contentType: contentType}
	paths, _ := fs.Glob(files, pattern) // fails only on a bad pattern
	for _, path := range paths {
		content, _ := files.ReadFile(path) // an embedded file can always be read
		a.content = append(a.content, content...)
	}
	if len(paths) > 0 {
		sum := sha256.Sum256(a.content)
		a.url = fmt.Sprintf("%s%x/%s", Prefix, sum[:6], name)
	}
	return a
}

// Serve answers a request for an asset, which a browser may then keep for good.
func Serve(w http.ResponseWriter, r *http.Request) {
	for _, a := range assets {
		if a.url == r.URL.Path {
			w.Header().Set("Content-Type", a.contentType)
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			_, _ = w.Write(a.content) // the browser has gone
			return
		}
	}
	http.NotFound(w, r)
}
