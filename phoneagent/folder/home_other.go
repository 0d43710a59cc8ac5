//go:build !unix

package folder

import "io/fs"

// homeOf tells no folders apart: on Windows an unmounted drive's path goes with it.
func homeOf(fs.FileInfo) Home { return Home{} }
