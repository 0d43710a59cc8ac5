package hadoop_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
)

func TestAHubThatStopsLeavesNoPhoneBehind(t *testing.T) {
	s := newTerrace(t, hub.Config{})
	phone := hubtest.NewPhone(t).Connect(s.event)
	h := s.show(phone, "clip.mp4", 0)
	if s.stop(); s.exists(h.path) || len(s.cluster.Phones()) > 0 {
		t.Errorf("HDFS still has the file, or the phones %q", s.cluster.Phones())
	}
	s.config.Listen = strings.TrimPrefix(s.organiser.Hub, "http://")
	hubtest.Start(t, s.config)
	phone.Connect(s.event)
	s.awaitReplicas(h.path, 1, 0)
	s.wantBytes(h)
}

func TestARestoredHubSortsOutWhatADeadOneLeft(t *testing.T) {
	s := newGround(t)
	client, root := clientOf(t, s.cluster), rootOf(t, s.rack)
	stays, leaves := programs.NewPhone(t), programs.NewPhone(t)
	stays.Join(s.event)
	agent := leaves.Join(s.event)
	kept, keptTouched := s.shoot(stays, "a.mp4", 0), s.shoot(stays, "b.mp4", 0)
	gone, goneTouched := s.shoot(leaves, "c.mp4", 0), s.shoot(leaves, "d.mp4", 0)
	for _, f := range []footage{kept, keptTouched, gone, goneTouched} {
		awaitReplicas(t, s.cluster, s.path(f), 1, 0)
	}
	// A copy made with -p has the date of a phone's file, and here an item's name too.
	copies := root + "/copies"
	s.cluster.HDFS(t, "dfs", "-cp", "-p", root+"/event="+s.event.ID, copies)
	s.photo("last.jpg") // its answer waits for the journal
	s.hub.Stop(syscall.SIGKILL)
	agent.Stop(syscall.SIGKILL)
	for _, f := range []footage{keptTouched, goneTouched} {
		hubtest.Must(t, client.Chtimes(s.path(f), time.Now(), time.Now()))
	}

	s.data = t.TempDir()
	wantText(t, hyraxtube(t, 0, "restore", "--data", s.data, "--rack", s.rack), "5 items, of which the server rack holds 1")
	s.openGround(strings.TrimPrefix(s.hub.Hub, "http://"))
	hubtest.Eventually(t, "only the phone that is back is a DataNode", func() bool {
		return s.webHDFS("GETFILESTATUS", s.key(gone)) == nil && s.webHDFS("GETFILESTATUS", s.key(goneTouched)) == nil && len(s.cluster.Phones()) == 1
	})
	for _, f := range []footage{kept, keptTouched} {
		hubtest.Eventually(t, "Hadoop reads "+f.Name, func() bool { return s.inHDFS(f) })
	}
	for _, f := range []footage{kept, keptTouched, gone, goneTouched} {
		copied, err := client.ReadFile(copies + "/videos/" + f.ID[:2] + "/" + f.ID + ".mp4")
		if !bytes.Equal(copied, f.original) || s.guest.Get(f.Path()).Expect(200).Item().OnServer() {
			t.Errorf("another's copy of %s is gone, or passes for the server rack's: %v", f.Name, err)
		}
	}
}

func TestTheHubAndTheNameNodeRestartInEitherOrder(t *testing.T) {
	soak(t)
	s := newGround(t)
	stays := programs.NewPhone(t)
	stays.Join(s.event)
	kept := s.shoot(stays, "kept.mp4", 9<<20)
	killHub := func() { s.hub.Stop(syscall.SIGKILL) }
	startHub := func() { s.openGround(strings.TrimPrefix(s.hub.Hub, "http://")) }
	killNameNode := func() { s.cluster.Kill(t, hadooptest.NameNode) }
	startNameNode := func() { s.cluster.Start(t, hadooptest.NameNode) } // which waits for safe mode to end
	for name, steps := range map[string][]func(){
		"a hub alone":          {killHub, startHub},
		"NameNode alone":       {killNameNode, startNameNode},
		"both, the hub first":  {killHub, killNameNode, startHub, startNameNode},
		"then the other order": {killNameNode, killHub, startNameNode, startHub},
	} {
		t.Log(name)
		leaves := programs.NewPhone(t)
		agent := leaves.Join(s.event)
		gone := s.shoot(leaves, name+".mp4", 0)
		awaitReplicas(t, s.cluster, s.path(gone), 1, 0)
		steps[0]()
		agent.Stop(syscall.SIGKILL)
		for _, step := range steps[1:] {
			step()
		}
		hubtest.Eventually(t, "the absent phone's file is withdrawn", func() bool { return s.webHDFS("GETFILESTATUS", s.key(gone)) == nil })
		hubtest.Eventually(t, "only the other is a DataNode", func() bool { return len(s.cluster.Phones()) == 1 })
		awaitReplicas(t, s.cluster, s.path(kept), 1, 0)
		if s.cluster.HDFS(t, "dfs", "-cat", s.path(kept)) != string(kept.original) {
			t.Fatal("-cat gave other bytes")
		}
		wantText(t, s.cluster.HDFS(t, "fsck", rootOf(t, s.rack)), "is HEALTHY")
	}
}

func TestPhonesFollowAFailover(t *testing.T) {
	soak(t)
	s := newGround(t, hadooptest.HA)
	phone := programs.NewPhone(t)
	phone.Join(s.event)
	var clips []footage
	for _, name := range []string{"before.mp4", "during.mp4", "later.mp4"} {
		if len(clips) > 0 {
			s.cluster.Failover(t)
		}
		clips = append(clips, s.shoot(phone, name, 0))
		for _, f := range clips {
			hubtest.Eventually(t, "Hadoop reads "+f.Name, func() bool {
				got, _ := s.cluster.Command("hdfs", "dfs", "-cat", s.path(f)).Output()
				return bytes.Equal(got, f.original)
			})
		}
	}
}

func TestAKerberosClusterIsRefusedByName(t *testing.T) {
	soak(t)
	c := hadooptest.Shared(t, hadooptest.Kerberos)
	serve := []string{"serve", "--data", t.TempDir(), "--listen", "127.0.0.1:0", "--rack", c.URL(), "--datanode-ip", hadooptest.PhoneIP}
	wantText(t, hyraxtube(t, 1, serve...), "Kerberos")
	c.Setenv(t)
	wantText(t, hyraxtube(t, 1, serve...), "uses Kerberos, which the gateway does not support")
}

func TestANameNodeWithoutItsSettingsIsRefusedByName(t *testing.T) {
	soak(t)
	c := hadooptest.Shared(t)
	c.Setenv(t)
	site := filepath.Join(os.Getenv("HADOOP_CONF_DIR"), "hdfs-site.xml")
	usual, err := os.ReadFile(site)
	hubtest.Must(t, err)
	restart := func(settings []byte) {
		hubtest.Must(t, os.WriteFile(site, settings, 0o600))
		hubtest.Must(t, c.Command("kill", string(hadooptest.NameNode)).Run())
		c.Start(t, hadooptest.NameNode)
	}
	hosts := filepath.Join(t.TempDir(), "hosts")
	hubtest.Must(t, os.WriteFile(hosts, []byte("127.0.0.1\n"), 0o600))
	defer restart(usual)
	for name, value := range map[string]string{
		"dfs.block.replicator.classname": "org.apache.hadoop.hdfs.server.blockmanagement.BlockPlacementPolicyDefault",
		"dfs.hosts":                      hosts,
		"dfs.storage.policy.enabled":     "false",
	} {
		restart(bytes.Replace(usual, []byte("</configuration>"), []byte(property(name, value)+"</configuration>"), 1))
		wantText(t, hyraxtube(t, 1, "serve", "--data", t.TempDir(), "--listen", "127.0.0.1:0", "--rack", c.URL(), "--datanode-ip", hadooptest.PhoneIP), name)
	}
}
