//go:build !unix

package folder

import "io/fs"

// identityOf tells no folders apart: on Windows an unmounted drive's path goes with it.
func identityOf(fs.FileInfo) identity { return identity{} }
