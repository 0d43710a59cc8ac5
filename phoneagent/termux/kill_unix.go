//go:build unix

package termux

import (
	"os/exec"
	"syscall"
)

// killChildrenToo makes cancelling a command end its whole process group. Each
// command is a shell script, and what hangs is its child.
func killChildrenToo(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
