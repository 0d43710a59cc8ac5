//go:build !unix

package termux

import "os/exec"

// killChildrenToo has nothing to do on systems that Termux does not run on.
func killChildrenToo(*exec.Cmd) {}
