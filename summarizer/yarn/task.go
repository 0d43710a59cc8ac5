package yarn

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The job's counters, as Hadoop's pages and commands show them.
const (
	counterGroup  = "HyraxTube"
	mappedCounter = "Items mapped"
	failedCounter = "Items failed"
)

// rackProperty tells a task where the rack is. Hadoop puts each property in
// the task's environment, with underscores for dots.
const rackProperty = "hyraxtube.rack"

// heartbeat is well within the ten minutes of silence after which Hadoop kills a task.
const heartbeat = 10 * time.Second

func property(name string) string { return os.Getenv(strings.ReplaceAll(name, ".", "_")) }

// Task is a map task, as seen by the program that Hadoop runs for it.
type Task struct {
	Rack  string // its URL
	Cores int    // that YARN has granted

	mu       sync.Mutex // guards reporter
	reporter io.Writer
}

// OpenTask returns the task that this process is, which reports to stderr.
func OpenTask(stderr io.Writer) (*Task, error) {
	t := &Task{Rack: property(rackProperty), reporter: stderr}
	if t.Rack == "" {
		return nil, errors.New("only Hadoop runs this command; run hyraxtube summarize --engine yarn")
	}
	cores, _ := strconv.Atoi(property("mapreduce.map.cpu.vcores"))
	t.Cores = max(1, cores)
	// Without Kerberos a container belongs to the NodeManager's user, who has
	// no right to the rack.
	return t, os.Setenv("HADOOP_USER_NAME", property("mapreduce.job.user.name"))
}

// Run passes the task's input through work, and tells Hadoop meanwhile that the
// task is alive. If work fails, so does the task, to be tried on another
// worker. Since Hadoop reports only an exit status, the last attempt passes the
// input through giveUp instead, whose output can say what is wrong.
func (t *Task) Run(in io.Reader, out io.Writer, work func(io.Reader, io.Writer) error, giveUp func(io.Reader, io.Writer, error) error) error {
	alive, stop := context.WithCancel(context.Background())
	var beating sync.WaitGroup
	defer beating.Wait()
	defer stop()
	beating.Go(func() { t.beat(alive) })

	input, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	var output bytes.Buffer
	if err := work(bytes.NewReader(input), &output); err != nil {
		if lastAttempt() && !errors.Is(err, context.Canceled) {
			return giveUp(bytes.NewReader(input), out, err)
		}
		return err
	}
	_, err = output.WriteTo(out)
	return err
}

func (t *Task) beat(ctx context.Context) {
	for began, tick := time.Now(), time.Tick(heartbeat); ; {
		select {
		case now := <-tick:
			t.report("status:rating for %v", now.Sub(began).Round(time.Second))
		case <-ctx.Done():
			return
		}
	}
}

// Count adds an item to the job's counters.
func (t *Task) Count(failed bool) {
	t.report("counter:%s,%s,1", counterGroup, mappedCounter)
	if failed {
		t.report("counter:%s,%s,1", counterGroup, failedCounter)
	}
}

func (t *Task) report(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	fmt.Fprintf(t.reporter, "reporter:"+format+"\n", args...)
}

// lastAttempt reports whether Hadoop would not try the task again. Attempts
// count from 0 at the end of their ids.
func lastAttempt() bool {
	id := property("mapreduce.task.attempt.id")
	attempt, _ := strconv.Atoi(id[strings.LastIndex(id, "_")+1:])
	limit, _ := strconv.Atoi(property("mapreduce.map.maxattempts"))
	return attempt+1 >= limit || property("mapreduce.task.uberized") == "true"
}
