// Package shaped puts programs behind slow links, in network namespaces of
// their own, for tests and benchmarks. It needs Linux, root, ip and tc.
package shaped

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// Rate is a link's speed in bits a second. Zero is no limit.
type Rate int64

// Mbit is one megabit a second.
const Mbit Rate = 1_000_000

// Network is a venue's wired side: a bridge on this host that leads nowhere else.
type Network struct {
	// Host is this host's address in it, for a hub to listen on.
	Host   netip.Addr
	Prefix netip.Prefix

	t      testing.TB
	bridge string
	last   netip.Addr // that has been given out
}

// New makes a network that lasts as long as the test, which it skips if it cannot.
func New(t testing.TB) *Network {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("shaping a link needs root")
	}
	// RFC 2544 sets 198.18.0.0/15 aside for benchmarks. The name follows from the
	// subnet, so two runs at once cannot take the same.
	for _, subnet := range rand.Perm(256)[:8] {
		host := netip.AddrFrom4([4]byte{198, 18, byte(subnet), 1})
		n := &Network{Host: host, Prefix: netip.PrefixFrom(host, 24).Masked(), t: t, bridge: fmt.Sprint("hyrax", subnet), last: host}
		if exec.Command("ip", "link", "add", n.bridge, "type", "bridge").Run() == nil {
			t.Cleanup(func() { n.run("ip link delete %s", n.bridge) })
			n.run("ip address add %s/24 dev %s", host, n.bridge)
			n.run("ip link set %s up", n.bridge)
			return n
		}
	}
	t.Skip("this host does not let the test make a network")
	return nil
}

// Cell is a namespace behind one shaped link, which all its programs share, as
// the phones at an access point do. Cells reach the host and each other.
type Cell struct {
	Addr netip.Addr

	network *Network
	name    string // of the namespace, and of the host's end of its link
}

// Cell adds a cell that receives at down and sends at up. Programs that are
// started in it afterwards end, with the test, before it goes.
func (n *Network) Cell(down, up Rate) *Cell {
	n.t.Helper()
	n.last = n.last.Next()
	c := &Cell{Addr: n.last, network: n, name: fmt.Sprintf("%s-%d", n.bridge, n.last.As4()[3])}
	n.run("ip netns add %s", c.name)
	n.t.Cleanup(func() { n.run("ip netns delete %s", c.name) })
	n.run("ip link add %s type veth peer name air netns %[1]s", c.name)
	n.t.Cleanup(func() { n.run("ip link delete %s", c.name) })
	n.run("ip link set %s master %s up", c.name, n.bridge)
	n.run("ip -n %s address add %s/24 dev air", c.name, c.Addr)
	n.run("ip -n %s link set air up", c.name)
	n.run("ip -n %s link set lo up", c.name)
	c.Shape(down, up)
	return c
}

// Readdress gives the cell a new address in place of its own, as roaming may.
func (c *Cell) Readdress() {
	n := c.network
	n.t.Helper()
	n.run("ip -n %s address delete %s/24 dev air", c.name, c.Addr)
	n.last = n.last.Next()
	c.Addr = n.last
	n.run("ip -n %s address add %s/24 dev air", c.name, c.Addr)
}

// Shape changes the cell's rates. Each way queues up to 200 ms, as a radio might.
func (c *Cell) Shape(down, up Rate) {
	c.network.t.Helper()
	c.network.run("tc qdisc replace dev %s root %s", c.name, down.queue())
	c.network.run("tc -n %s qdisc replace dev air root %s", c.name, up.queue())
}

func (r Rate) queue() string {
	if r == 0 {
		return "pfifo"
	}
	// The bucket holds 10 ms, so that a late timer costs the link nothing.
	return fmt.Sprintf("tbf rate %dbit burst %d latency 200ms", r, max(r/8/100, 4<<10))
}

// Prefix returns the words that, put before a command, run it in the cell. The
// command takes over their process, so signals reach it.
func (c *Cell) Prefix() []string { return []string{"ip", "netns", "exec", c.name} }

// Sent returns the bytes that have left the cell, with all their headers.
func (c *Cell) Sent() int64 {
	c.network.t.Helper()
	sent, err := strconv.ParseInt(c.network.run("cat /sys/class/net/%s/statistics/rx_bytes", c.name), 10, 64)
	if err != nil {
		c.network.t.Fatal(err)
	}
	return sent
}

func (n *Network) run(format string, args ...any) string {
	n.t.Helper()
	words := strings.Fields(fmt.Sprintf(format, args...))
	out, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		n.t.Fatalf("%s: %v: %s", strings.Join(words, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}
