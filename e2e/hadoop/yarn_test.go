package hadoop_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/hdfs"
)

// season is a hub whose archive is on a cluster that has YARN.
type season struct {
	*testing.T
	cluster    *hadooptest.Cluster
	rack, data string
	hub        programs.Hub
	event      hubtest.Event
	guest      hubtest.Client
}

func newSeason(t *testing.T) *season {
	s := &season{T: t, cluster: hadooptest.Shared(t, hadooptest.YARN), data: t.TempDir()}
	s.cluster.Setenv(t)
	s.rack = s.cluster.URL() + "/the%20season"
	s.hub = programs.StartHub(t, s.data, "--rack", s.rack)
	s.event = s.hub.CreateEvent(nil)
	s.guest = s.hub.Join(s.event, "Row F")
	return s
}

func (s *season) add(parts ...string) hubtest.Item {
	return s.guest.Upload(s.event, parts...).Expect(http.StatusCreated).Item()
}

func (s *season) items() []hubtest.Item { return s.guest.Search(s.event, "limit=1000").Items }

// spoil gives items a wrong rating, or in turn none, and returns the last.
func (s *season) spoil(items ...hubtest.Item) (last media.Item) {
	tool, err := hub.OpenTool(s.Context(), s.data)
	hubtest.Must(s, err)
	defer tool.Close()
	for i, it := range items {
		last, err = tool.Catalog.Update(s.Context(), media.ItemID(it.ID), func(it *media.Item) error {
			it.Rating = []media.Rating{{Source: media.Picture, Quality: 1}, {}}[i%2]
			return nil
		})
		hubtest.Must(s, err)
	}
	hubtest.Must(s, tool.CatchUp(s.Context()))
	return last
}

// summarize runs the command, which must exit with a status and say some things.
func (s *season) summarize(status int, args []string, says ...string) (stdout string) {
	s.Helper()
	var out, said bytes.Buffer
	cmd := exec.Command(programs.Path("hyraxtube"), append([]string{"summarize", "--data", s.data, "--json"}, args...)...)
	cmd.Stdout, cmd.Stderr = &out, &said
	began := time.Now()
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		s.Fatalf("%q: %v, want status %d\n%s", args, err, status, &said)
	}
	s.Logf("%q took %v:\n%s", args, time.Since(began), &said)
	for _, text := range says {
		if !strings.Contains(said.String(), text) {
			s.Errorf("%q did not say %q", args, text)
		}
	}
	return out.String()
}

func (s *season) wantNothingLeft() {
	s.Helper()
	root := strings.SplitN(s.rack, "/", 4)[3]
	me, err := user.Current()
	hubtest.Must(s, err)
	resp, err := http.Get(s.cluster.WebHDFS() + "/" + root + "/_jobs?op=GETFILESTATUS&user.name=" + me.Username)
	hubtest.Must(s, err)
	if resp.Body.Close(); resp.StatusCode != http.StatusNotFound {
		s.Errorf("asked for the folder of jobs, Hadoop said %s", resp.Status)
	}
}

func TestYARNGivesTheRatingsOfTheEmbeddedEngine(t *testing.T) {
	s := newSeason(t)
	start := time.Now().Add(-time.Minute).Truncate(time.Second)
	s.add("file", mediatest.Clip{Name: "logged.mp4", Start: start}.Write(t), "sensors", mediatest.Log(t, start, 0.2, 1.5))
	s.add("file", mediatest.Clip{Name: "$(touch x) 'é'.mp4", Start: start, Seconds: 3, Padding: 9 << 20}.Write(t))
	for i := range 5 {
		s.add("file", mediatest.Photo{Name: fmt.Sprintf("\"%d\",\t%%s.jpg", i), Width: 200 + 50*i}.Write(t))
	}
	damaged := s.add("file", mediatest.Clip{Name: "damaged.mp4"}.Write(t))
	hubtest.Eventually(t, "the hub has rated them", func() bool { return s.guest.Search(s.event, "min_quality=0").Total == 8 })
	want := s.items()

	s.spoil(want...)
	stored := s.spoil(damaged)
	rack, err := hdfs.Open(s.rack)
	hubtest.Must(t, err)
	defer rack.Close()
	hubtest.Must(t, rack.Put(t.Context(), storage.OriginalKey(stored), bytes.NewReader(make([]byte, stored.Size))))

	summary := []string{"Rated 7 items: 7 changed, 0 unchanged. 1 failed.", "unknown format", damaged.ID + "  damaged.mp4"}
	embedded := s.summarize(1, []string{"--dry-run"}, summary...)
	const twoTasks = "-Dmapreduce.input.lineinputformat.linespermap=4"
	onYARN := s.summarize(1, []string{"--engine", "yarn", "--rack", s.rack, twoTasks}, append(summary, "Submitted application_")...)
	if onYARN != embedded || strings.Count(onYARN, "\n") != len(want) {
		t.Errorf("YARN gave\n%s\nand the embedded engine\n%s", onYARN, embedded)
	}
	for i, got := range s.items() {
		if got.ID == damaged.ID {
			want[i].Quality, want[i].Curve = new(1.0), nil
		}
		if !reflect.DeepEqual(got, want[i]) {
			t.Fatalf("search shows %+v, and the hub had %+v", got, want[i])
		}
	}
	s.wantNothingLeft()
}

func TestAJobThatCannotFinishSaysWhyAndLeavesNothing(t *testing.T) {
	s := newSeason(t)
	it := s.guest.Await(s.add("file", mediatest.Clip{}.Write(t)), "rated", hubtest.Item.Rated)
	s.spoil(it)
	s.hub.Stop(syscall.SIGTERM)
	step := func(name string, run func(*season)) {
		t.Run(name, func(t *testing.T) {
			s := *s
			s.T = t
			run(&s)
			s.wantNothingLeft()
		})
	}

	step("no ResourceManager", func(s *season) {
		closed, err := net.Listen("tcp", "127.0.0.1:0")
		hubtest.Must(s, err)
		hubtest.Must(s, closed.Close())
		s.summarize(1, []string{"--engine=yarn", "-Dyarn.resourcemanager.address=" + closed.Addr().String(), "-Dyarn.resourcemanager.connect.max-wait.ms=900000"},
			"ResourceManager does not answer at "+closed.Addr().String())
	})
	step("the job fails", func(s *season) {
		s.summarize(1, []string{"--engine=yarn", "-Dyarn.app.mapreduce.am.command-opts=-XX:+NoSuchOption"},
			"the job failed", "Unrecognized VM option", "yarn logs -applicationId application_")
	})
	step("no ffmpeg", func(s *season) {
		host, err := os.Hostname()
		hubtest.Must(s, err)
		s.summarize(1, []string{"--engine=yarn", "-Dyarn.app.mapreduce.am.env=PATH=" + s.pathWithoutFFmpeg()},
			"on "+host+": ffmpeg is not installed", it.ID+"  clip.mp4")
	})
	step("an interrupt", func(s *season) {
		command := programs.Start(s, nil, programs.Path("hyraxtube"), "summarize", "--data", s.data, "--engine=yarn")
		id := command.Says(`Submitted application(\S+):`)
		if status := command.Stop(syscall.SIGINT); status != 1 || !strings.Contains(command.Output(), "interrupted") {
			s.Errorf("it exited with status %d", status)
		}
		if report, err := s.cluster.Command("yarn", "application", "-status", "application"+id).Output(); !bytes.Contains(report, []byte("Final-State : KILLED")) {
			s.Errorf("YARN says %s, %v", report, err)
		}
		if staged := s.cluster.HDFS(s, "dfs", "-ls", "-R", "/tmp/hadoop-yarn/staging"); strings.Contains(staged, ".staging/job"+id) {
			s.Errorf("Hadoop still has\n%s", staged)
		}
	})
	s.summarize(0, []string{"--dry-run"}, "1 changed")
}

// pathWithoutFFmpeg returns a folder with only the programs that start a container.
func (s *season) pathWithoutFFmpeg() string {
	dir := s.TempDir()
	for name := range strings.FieldsSeq("bash cp chmod env find ln ls mkdir setsid") {
		hubtest.Must(s, os.Symlink(mediatest.Program(s, name), dir+"/"+name))
	}
	return dir
}
