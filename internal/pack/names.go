package pack

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"hyraxtube/internal/media"
)

// maxStem and maxExtension, in bytes, leave room for a number within the 255
// that file systems allow.
const (
	maxStem      = 160
	maxExtension = 16
)

var (
	forbidden = regexp.MustCompile(`[/\\:*?"<>|]`)
	// Windows takes these for devices, whatever the extension.
	device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)
)

// SafeName returns a name that is one ordinary, visible file's on any system.
func SafeName(name string) string {
	name = forbidden.ReplaceAllString(norm.NFC.String(media.OneLine(name, len(name))), "_")
	name = strings.Trim(name, ". ")
	extension := path.Ext(name)
	if len(extension) > maxExtension {
		extension = ""
	}
	stem := strings.TrimSuffix(name, extension)
	stem = strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), maxStem)], ""), ". ")
	if name = cmp.Or(stem, "_") + extension; device.MatchString(name) {
		return "_" + name
	}
	return name
}

// names holds the paths that are taken, as a file system that ignores case and
// Unicode form sees them.
type names map[string]*use

type use struct {
	folder   bool
	numbered int // how many others have been given this name with a number
}

func (n names) reserve(elements []string) (reserved string) {
	for i, element := range elements {
		reserved = n.free(path.Join(reserved, SafeName(element)), i < len(elements)-1)
	}
	return reserved
}

// free takes a path, with a number if need be. Folders of one name are one folder.
func (n names) free(wanted string, folder bool) string {
	extension := path.Ext(wanted)
	for name := wanted; ; {
		if taken := n[fold(name)]; taken == nil {
			n[fold(name)] = &use{folder: folder}
			return name
		} else if taken.folder && folder {
			return name
		}
		first := n[fold(wanted)]
		first.numbered++
		name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(wanted, extension), first.numbered+1, extension)
	}
}

func fold(name string) string { return norm.NFD.String(cases.Fold().String(strings.ToUpper(name))) }
