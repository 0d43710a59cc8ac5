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
	"mime"
	"net/http"
	"path"
	"strings"
)

//go:embed css icon.svg all:dist
var files embed.FS

// Prefix begins the path of every asset.
const Prefix = "/static/"

// assets holds each by its name. They share one folder, named for them all, so
// that a script can import another by its name alone.
var assets, folder = load()

func load() (assets map[string][]byte, folder string) {
	assets = map[string][]byte{}
	sum := sha256.New()
	for _, pattern := range []string{"css/*.css", "icon.svg", "dist/*.*"} {
		paths, _ := fs.Glob(files, pattern) // fails only on a bad pattern
		for _, p := range paths {
			content, _ := files.ReadFile(p) // an embedded file can always be read
			name := path.Base(p)
			if path.Dir(p) == "css" {
				name = "style.css"
			}
			assets[name] = append(assets[name], content...)
			sum.Write(content)
		}
	}
	return assets, fmt.Sprintf("%s%x/", Prefix, sum.Sum(nil)[:6])
}

// URL returns where an asset is, or "" if it was not built.
func URL(name string) string {
	if len(assets[name]) == 0 {
		return ""
	}
	return folder + name
}

// URLs says where the assets of every page are. Script is empty if it was not built.
type URLs struct{ Style, Script, Icon string }

// Assets returns the URLs for a page to link.
func Assets() URLs { return URLs{URL("style.css"), URL("app.js"), URL("icon.svg")} }

// Serve answers a request for an asset, which a browser may then keep for good.
func Serve(w http.ResponseWriter, r *http.Request) {
	name, current := strings.CutPrefix(r.URL.Path, folder)
	if !current || len(assets[name]) == 0 {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	_, _ = w.Write(assets[name]) // the browser has gone
}
