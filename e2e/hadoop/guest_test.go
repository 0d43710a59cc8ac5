package hadoop_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	client "github.com/colinmarc/hdfs/v2"

	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/storage/hdfs"
)

func inode(info fs.FileInfo) uint64 { return info.Sys().(*client.FileStatus).GetFileId() }

func TestOtherFilesKeepToServersWhilePhonesComeAndGo(t *testing.T) {
	var config hub.Config
	config.Gateway.Limit = 4
	s := newTerrace(t, config)
	hubtest.NewPhone(t).Connect(s.event) // it holds nothing
	var phones []*hubtest.Phone
	var clips []held
	for i := range 4 {
		phones = append(phones, hubtest.NewPhone(t).Connect(s.event))
		clips = append(clips, s.show(phones[i], fmt.Sprint(i, ".mp4"), 0))
	}
	late := s.publish(hubtest.NewPhone(t).Connect(s.event), "late.mp4", 0)

	// The second folder's files ask for the very kind of storage that phones claim.
	plain, fast, local := s.root+"-plain", s.root+"-fast", t.TempDir()
	for i := range 5 {
		hubtest.Must(t, os.WriteFile(filepath.Join(local, fmt.Sprint(i)), []byte("another's file"), 0o600))
	}
	hubtest.Must(t, errors.Join(s.hdfs.MkdirAll(plain, 0o755), s.hdfs.MkdirAll(fast, 0o755)))
	s.cluster.HDFS(t, "storagepolicies", "-setStoragePolicy", "-path", fast, "-policy", "ONE_SSD")
	for _, folder := range []string{plain, fast} {
		s.cluster.HDFS(t, "dfs", "-put", local, folder+"/in")
		for i := range 5 {
			s.awaitReplicas(fmt.Sprint(folder, "/in/", i), 0, 2)
		}
	}
	addresses := s.cluster.Phones()
	if len(addresses) != 4 || s.exists(late.path) {
		t.Errorf("with a limit of 4, the DataNodes are %q", addresses)
	}

	for i, phone := range phones {
		phone.HangUp()
		defer s.awaitWithdrawn(clips[i].path)
	}
	s.awaitReplicas(late.path, 1, 0)
	s.awaitPhones(1)
	wantText(t, s.cluster.HDFS(t, "fsck", s.root), "is HEALTHY")
	topology := s.cluster.HDFS(t, "dfsadmin", "-printTopology")
	// The late phone may have taken one of their ports.
	if listed := slices.DeleteFunc(addresses, func(a string) bool { return !strings.Contains(topology, a) }); len(listed) > 2 {
		t.Errorf("more than one dead node is listed:\n%s", topology)
	}
}

func TestNothingDoneInHDFSTakesAnItemFromItsPhone(t *testing.T) {
	s := newTerrace(t, hub.Config{})
	guest := s.organiser.Join(s.event, "Row F")
	h := s.show(s.phoneOf(guest), "clip.mp4", 0)
	for name, do := range map[string]func() error{
		"removed":   func() error { return s.hdfs.Remove(h.path) },
		"truncated": func() error { _, err := s.hdfs.Truncate(h.path, 0); return err },
		"cut short": func() error { _, err := s.hdfs.Truncate(h.path, 100); return err },
		"appended to": func() error {
			cmd := s.cluster.Command("hdfs", "dfs", "-appendToFile", "-", h.path)
			if cmd.Stdin = strings.NewReader("more"); cmd.Run() == nil {
				return errors.New("a phone took a write")
			}
			return nil
		},
		"moved": func() error {
			defer guest.Send(http.MethodPatch, h.Path(), hubtest.Fields{"caption": "Nobody announces a move"})
			return s.hdfs.Rename(h.path, s.root+"-trash")
		},
	} {
		before, err := s.hdfs.Stat(h.path)
		hubtest.Must(t, errors.Join(err, do()))
		hubtest.Eventually(t, "a file that was "+name+" is back", func() bool {
			now, err := s.hdfs.Stat(h.path)
			return err == nil && inode(now) != inode(before)
		})
		s.wantBytes(h)
	}
	if kept, err := os.ReadFile(h.file.Path); err != nil || !bytes.Equal(kept, h.original) || s.exists(s.root+"-trash") {
		t.Errorf("the owner's file has changed, or the moved one is still there: %v", err)
	}
}

func TestAPhonesReplicaNeverPassesForAServerCopy(t *testing.T) {
	s := newTerrace(t, hub.Config{})
	h := s.show(hubtest.NewPhone(t).Connect(s.event), "clip.mp4", 0)
	rack, err := hdfs.Open(s.config.Rack)
	hubtest.Must(t, err)
	defer rack.Close()
	key := strings.TrimPrefix(h.path, s.root+"/")
	if _, err := rack.Open(t.Context(), key); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the rack opened a phone-only file: %v", err)
	}
	for entry, err := range rack.List(t.Context(), ".") {
		if err != nil || entry.Key == key {
			t.Errorf("the rack lists %+v, %v", entry, err)
		}
	}
	wantText(t, hyraxtube(t, 0, "verify", "--data", s.config.Data), "0 originals on the server rack and 1 on phones", "0 problems")

	// WebHDFS reads it all the same, through a server.
	me, err := user.Current()
	hubtest.Must(t, err)
	resp, err := http.Get(s.cluster.WebHDFS() + h.path + "?op=OPEN&user.name=" + me.Username)
	hubtest.Must(t, err)
	defer resp.Body.Close()
	if got, err := io.ReadAll(resp.Body); err != nil || !bytes.Equal(got, h.original) {
		t.Errorf("WebHDFS gave %s, %.200q, %v", resp.Status, got, err)
	}

	// With its mark gone, the file is like a server copy of which only the phone's replica is left.
	hubtest.Must(t, s.hdfs.Chtimes(h.path, time.Now(), time.Now()))
	f, err := rack.Open(t.Context(), key)
	hubtest.Must(t, err)
	defer f.Close()
	if n, err := f.Read(make([]byte, 1)); n > 0 || err == nil {
		t.Errorf("the rack read %d bytes from a phone: %v", n, err)
	}
}

func TestABadMessageClosesOnlyItsOwnConnection(t *testing.T) {
	s := newTerrace(t, hub.Config{})
	h := s.show(hubtest.NewPhone(t).Connect(s.event), "clip.mp4", 4<<20)
	reading := s.open(h.path)
	_, err := reading.Read(make([]byte, 1))
	hubtest.Must(t, err)
	s.awaitPhones(1)
	address := s.cluster.Phones()[0]
	for name, message := range map[string]string{
		"another protocol": "GET / HTTP/1.1\r\n\r\n",
		"oversize":         "\x00\x1c\x51\xff\xff\xff\xff\x0f",
		"an endless size":  "\x00\x1c\x51" + strings.Repeat("\xff", 20),
		"malformed":        "\x00\x1c\x51\x03\x0a\x7f\x00",
		"no such block":    "\x00\x1c\x51\x00",
		"a write":          "\x00\x1c\x50\x00",
	} {
		conn, err := net.Dial("tcp", address)
		hubtest.Must(t, err)
		hubtest.Must(t, conn.SetDeadline(time.Now().Add(8*time.Second)))
		_, err = conn.Write([]byte(message))
		hubtest.Must(t, err)
		if answer, err := io.ReadAll(conn); err != nil || !bytes.Contains(answer, []byte("\x08\x01")) {
			t.Errorf("%s was answered with %q, %v", name, answer, err)
		}
		hubtest.Must(t, conn.Close())
	}
	if rest, err := io.ReadAll(reading); err != nil || !bytes.Equal(rest, h.original[1:]) {
		t.Errorf("a read in progress got %d more bytes, and %v", len(rest), err)
	}

	// The port is still free at another address, so the gateway has not taken it there.
	beside, err := net.Listen("tcp", strings.Replace(address, hadooptest.PhoneIP, "127.0.0.3", 1))
	hubtest.Must(t, err)
	hubtest.Must(t, beside.Close())
}

func TestAStartNamesWhatKeepsPhonesFromBeingDataNodes(t *testing.T) {
	c := hadooptest.Shared(t)
	serve := func(flags ...string) string {
		return hyraxtube(t, 1, append([]string{"serve", "--data", t.TempDir(), "--listen", "127.0.0.1:0"}, flags...)...)
	}
	wantText(t, serve("--datanode-ip", hadooptest.PhoneIP), "needs --rack hdfs://")
	wantText(t, serve("--rack", c.URL(), "--datanode-ip", "0.0.0.0"), "not one machine's address")
	wantText(t, serve("--rack", c.URL(), "--datanode-ip", "127.0.0.3"), "on the rack /server-rack", "net.topology.script.file.name")

	conf := t.TempDir()
	hubtest.Must(t, os.WriteFile(filepath.Join(conf, "core-site.xml"),
		[]byte("<configuration>"+property("hadoop.security.authentication", "kerberos")+"</configuration>"), 0o600))
	t.Setenv("HADOOP_CONF_DIR", conf)
	wantText(t, serve("--rack", c.URL(), "--datanode-ip", hadooptest.PhoneIP), "uses Kerberos")
}

func property(name, value string) string {
	return "<property><name>" + name + "</name><value>" + value + "</value></property>"
}
