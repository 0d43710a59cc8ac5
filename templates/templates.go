// Package templates holds the HTML of the pages. Each file in pages/ defines a
// "title" and a "main" for layout.html, and may use what parts/ defines.
package templates

import (
	"embed"
	"html/template"
	"io/fs"
	"path"
	"strings"
)

//go:embed layout.html parts pages
var files embed.FS

// Parse returns each page by its file's name, without the extension. It panics
// on a mistake in a template, which no build that passes its tests has.
func Parse(funcs template.FuncMap) map[string]*template.Template {
	layout := template.Must(template.New("layout.html").Funcs(funcs).ParseFS(files, "layout.html", "parts/*.html"))
	names, _ := fs.Glob(files, "pages/*.html") // fails only on a bad pattern
	pages := map[string]*template.Template{}
	for _, name := range names {
		page := template.Must(layout.Clone())
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(page.ParseFS(files, name))
	}
	return pages
}
