package shaped_test

import (
	"fmt"
	"io"
	"net"
	"os/exec"
	"testing"
	"time"

	"hyraxtube/e2e/shaped"
)

func TestACellSendsNoFasterThanItsRate(t *testing.T) {
	network := shaped.New(t)
	cell := network.Cell(0, 4*shaped.Mbit)
	listener, err := net.Listen("tcp", network.Host.String()+":0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	const size = 200_000 // 0.4 s
	script := fmt.Sprintf("head -c %d /dev/zero >/dev/tcp/%s/%d", size, network.Host, listener.Addr().(*net.TCPAddr).Port)
	command, began := append(cell.Prefix(), "bash", "-c", script), time.Now()
	sender := exec.Command(command[0], command[1:]...)
	go func() {
		if sender.Run() != nil {
			listener.Close()
		}
	}()
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	n, err := io.Copy(io.Discard, conn)
	if took := time.Since(began); err != nil || n != size || cell.Sent() < size || took < 350*time.Millisecond {
		t.Errorf("%d bytes came, of %d sent, in %v: %v", n, cell.Sent(), took, err)
	}
}
