package hadooptest

import "testing"

// A Node is one of a cluster's processes.
type Node string

// Every cluster has the first three, and its options add the rest.
const (
	NameNode        Node = "namenode1"
	DataNode1       Node = "datanode1"
	DataNode2       Node = "datanode2"
	NameNode2       Node = "namenode2"
	ResourceManager Node = "resourcemanager"
	NodeManager     Node = "nodemanager"
	KDC             Node = "kdc"
)

// DataNodeAddress returns the host and port at which a DataNode serves blocks.
func (c *Cluster) DataNodeAddress(node Node) string {
	return loopback(c.port + map[Node]int{DataNode1: 4, DataNode2: 7}[node])
}

// Kill ends a node with no warning, until [Cluster.Start] or the end of the
// test. A test that causes a fault must not run in parallel with others.
func (c *Cluster) Kill(t testing.TB, node Node) {
	t.Helper()
	c.run(t, "kill", string(node))
	t.Cleanup(func() { c.Start(t, node) })
}

// Start returns once a node is serving, with the data that it had.
func (c *Cluster) Start(t testing.TB, node Node) {
	t.Helper()
	c.run(t, "start", string(node))
}

// Pause freezes a node, so that connections to it open and then hang, until
// [Cluster.Resume] or the end of the test.
func (c *Cluster) Pause(t testing.TB, node Node) {
	t.Helper()
	c.run(t, "pause", string(node))
	t.Cleanup(func() { c.Start(t, node) })
}

// Resume returns once a paused node is serving again.
func (c *Cluster) Resume(t testing.TB, node Node) {
	t.Helper()
	c.run(t, "resume", string(node))
}

// Failover makes the standby NameNode active. The other may have been killed.
func (c *Cluster) Failover(t testing.TB) {
	t.Helper()
	c.run(t, "failover")
}
