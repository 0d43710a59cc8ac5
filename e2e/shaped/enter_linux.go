package shaped

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// Inside calls open on a thread in the cell. The sockets that it opens stay there.
func (c *Cell) Inside(open func() error) error {
	namespace, err := os.Open("/run/netns/" + c.name)
	if err != nil {
		return err
	}
	defer namespace.Close()
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // and never unlocked, so that the thread ends with the goroutine
		err := unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET)
		if err == nil {
			err = open()
		}
		done <- err
	}()
	return <-done
}
