//go:build linux || darwin

package phonelink

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// LimitUnsent keeps the kernel from queueing more than a moment's worth of a
// slow uplink. Otherwise the feed and the answers to notices would wait behind
// megabytes of video, where HTTP/2 can no longer interleave them.
func LimitUnsent(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) {
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, 32<<10) // without it, the link is only slower to answer
	})
}
