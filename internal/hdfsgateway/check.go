package hdfsgateway

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"hyraxtube/internal/media"
	"hyraxtube/internal/storage/hdfs"
	"hyraxtube/internal/watch"
)

// refusal is a reason why phones cannot join a cluster until its operator acts.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

const (
	errKerberos refusal = "the cluster uses Kerberos, which the gateway does not support; the hub itself can use it without --datanode-ip"

	considerLoad  = "dfs.namenode.redundancy.considerLoad"
	safeModeShare = "dfs.namenode.safemode.threshold-pct"
)

// Suits refuses what can be told without the network.
func Suits(ip netip.Addr, cluster hdfs.Cluster) error {
	switch {
	case !ip.IsValid() || ip.IsUnspecified() || ip.IsMulticast():
		return refuse("%s is not one machine's address; give the one that the cluster maps to %s", ip, media.PhoneRack)
	case cluster.Kerberos:
		return errKerberos
	case cluster.Settings["dfs.data.transfer.protection"] != "":
		return refuse("the gateway does not support dfs.data.transfer.protection")
	}
	return nil
}

// advise is for the settings that a NameNode does not reveal, and so can only be
// looked for in the hub's copy of the configuration, if it has one.
func advise(settings map[string]string) (advice []string) {
	if len(settings) == 0 {
		return nil
	}
	if !strings.EqualFold(settings[considerLoad], "false") {
		advice = append(advice, "HADOOP_CONF_DIR does not set "+considerLoad+" to false; unless the NameNode does, idle phones will make its servers look too busy for new blocks")
	}
	if share, err := strconv.ParseFloat(settings[safeModeShare], 64); err != nil || share > 0.9 {
		advice = append(advice, "HADOOP_CONF_DIR does not lower "+safeModeShare+"; unless the NameNode does, absent phones may hold it in safe mode after a restart")
	}
	return advice
}

// awaitCheck returns nil once the cluster has passed its check.
func (g *Gateway) awaitCheck(ctx context.Context) error {
	for !g.checked {
		if err := watch.Sleep(ctx, beatEvery); err != nil {
			return err
		}
		err := g.check(ctx)
		if g.checked = err == nil; errors.As(err, new(refusal)) {
			return err
		}
	}
	return nil
}

// check registers a node for a moment, and sees what the NameNode does with it.
// An error that is not a refusal means that it cannot say now.
func (g *Gateway) check(ctx context.Context) (err error) {
	defer func() { err = g.explain(err) }()
	defaults, err := g.nn.defaults(ctx)
	if err != nil {
		return err
	} else if defaults.Encrypted {
		return refuse("the gateway does not support dfs.encrypt.data.transfer")
	}
	g.hotByDefault.Store(defaults.Policy == 0 || defaults.Policy == hotPolicy)
	d, err := g.openDataNode("probe", func(string) {})
	if err != nil {
		return err
	}
	defer d.close(ctx)
	if err := d.talk(ctx, d.checkWelcome); err != nil {
		return err
	}
	defer func() { _ = g.nn.remove(ctx, d.draftName()) }() // or else it is swept
	if err := d.checkOwnBlock(ctx); err != nil {
		return err
	}
	// A server that joins or is busy for a moment can fail this too.
	for range 3 {
		if err = d.checkOthersBlocks(ctx, max(defaults.Replication, hdfs.MinReplicas)); !errors.As(err, new(refusal)) {
			break
		}
	}
	return err
}

func (d *dataNode) checkWelcome(context.Context) error {
	switch seen, _ := netip.ParseAddr(d.member.seenAt); {
	case d.member.blockTokens:
		return refuse("the gateway does not support dfs.block.access.token.enable")
	case seen != d.IP:
		return refuse("the NameNode sees calls from %s as coming from %s; there must be no NAT between them", d.IP, d.member.seenAt)
	}
	return nil
}

// checkOwnBlock takes the first steps of publishing a file.
func (d *dataNode) checkOwnBlock(ctx context.Context) error {
	if err := d.setRoom(ctx, publishingRoom); err != nil {
		return err
	}
	f, err := d.nn.draft(ctx, d.draftName(), 1, "ONE_SSD")
	if err != nil {
		return err
	}
	b, err := d.addOwnBlock(ctx, f, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(f.abandon(ctx), d.setRoom(ctx, 0)); err != nil {
		return err
	}
	if rack := b.Nodes[0].Rack; !strings.Contains(rack+"/", media.PhoneRack+"/") {
		return refuse("the NameNode puts %s on the rack %s; map it to %s with net.topology.script.file.name, and restart the NameNode", d.IP, rack, media.PhoneRack)
	}
	return d.nn.setPolicy(ctx, f.inode, "HOT")
}

// checkOthersBlocks sees whether an ordinary file, now that there is a phone rack,
// gets fewer replicas than the servers could give it.
func (d *dataNode) checkOthersBlocks(ctx context.Context, replication uint64) error {
	place := func(replication uint64, excluded []nodeInfo) ([]nodeInfo, error) {
		f, err := d.nn.draft(ctx, d.draftName(), replication, "HOT")
		if err != nil {
			return nil, err
		}
		b, err := f.addBlock(ctx, 0, nil, excluded)
		if err != nil {
			return nil, err
		}
		return b.Nodes, f.abandon(ctx)
	}
	chosen, err := place(replication, nil)
	if err != nil || len(chosen) == 0 {
		return err
	}
	if d.someServer.Store(&chosen[0].ID); uint64(len(chosen)) >= replication {
		return nil
	}
	if spare, _ := place(1, chosen); len(spare) == 0 {
		return nil
	}
	return refuse("with a phone rack, the NameNode gives other files only %d of their %d replicas; set dfs.block.replicator.classname to "+
		"org.apache.hadoop.hdfs.server.blockmanagement.BlockPlacementPolicyRackFaultTolerant and %s to false", len(chosen), replication, considerLoad)
}

// explain makes a refusal of each exception that a setting causes.
func (g *Gateway) explain(err error) error {
	remote, ok := errors.AsType[*remoteError](err)
	switch {
	case !ok:
		return err
	case strings.Contains(remote.message, "SIMPLE authentication is not enabled"):
		return errKerberos
	case strings.Contains(remote.message, "hostname cannot be resolved"):
		return refuse("the NameNode finds no host name for %s; give it one, or set dfs.namenode.datanode.registration.ip-hostname-check to false", g.IP)
	case remote.class == "DisallowedDatanodeException":
		return refuse("the NameNode does not admit DataNodes from %s; add it to the file that dfs.hosts names, and run `hdfs dfsadmin -refreshNodes`", g.IP)
	case remote.class == "AuthorizationException":
		return refuse("the user %s may not act as a DataNode; add it to security.datanode.protocol.acl (%s)", g.Cluster.User, remote.message)
	case strings.Contains(remote.class, "TopologyException"):
		return refuse("the NameNode cannot place %s; map it to a %s as deep as the servers' racks (%s)", g.IP, media.PhoneRack, remote.message)
	case remote.class == "UnknownCryptoProtocolVersionException":
		return refuse("the gateway does not support a rack in an encryption zone")
	case strings.Contains(remote.message, "dfs.storage.policy"), strings.Contains(remote.message, "Superuser privilege"):
		return refuse("the gateway needs dfs.storage.policy.enabled, for a user who is not the superuser too (%s)", remote.message)
	}
	return err
}
