package yarn

import (
	"errors"
	"strings"
	"testing"
	"time"
)

const (
	info      = "2026-06-01 18:00:00,000 INFO mapreduce.Job: "
	submitted = "packageJobJar: [] [streaming.jar] /tmp/job.jar tmpDir=null\n" +
		info + "Disabling Erasure Coding for path: /tmp/staging/hyrax/.staging/job_17_0001\n" +
		info + "Submitting tokens for job: job_17_0001\n" +
		info + "The url to track the job: http://127.0.0.1:8088/proxy/application_17_0001/\n"
	retry = info + "Retrying connect to server: localhost/127.0.0.1:8032. Already tried 0 time(s); retry policy is RetryUpToMaximumCountWithFixedSleep\n"
)

// hear reads a log whose lines come a pause apart.
func hear(log string, pause time.Duration) (t transcript) {
	now := time.Now()
	for line := range strings.SplitSeq(log, "\n") {
		now = now.Add(pause)
		t.read(line, now)
	}
	return t
}

func TestATranscriptFollowsAJob(t *testing.T) {
	got := hear(submitted, 0)
	if got.application() != "application_17_0001" || got.staging != "/tmp/staging/hyrax/.staging/job_17_0001" || got.url == "" || got.started || got.ended {
		t.Errorf("once submitted: %+v", got)
	}
	got = hear(submitted+info+"Job job_17_0001 running in uber mode : false\n"+info+"Job job_17_0001 completed successfully\n\tCounters", 0)
	if !got.started || !got.ended || len(got.remarks) > 0 {
		t.Errorf("once done: %+v", got)
	}
}

func TestWhenToStopCallingTheResourceManager(t *testing.T) {
	failover := info + "java.net.ConnectException: Connection refused, while invoking getNewApplication over rm2. Trying to failover after sleeping for 30000ms.\n"
	for name, c := range map[string]struct {
		log      string
		pause    time.Duration
		hopeless bool
	}{
		"a few tries":                  {strings.Repeat(retry, 5), time.Second, false},
		"it was never there":           {strings.Repeat(retry, 11), time.Second, true},
		"neither of two is there":      {strings.Repeat(failover, 2), 30 * time.Second, true},
		"it answered at last":          {strings.Repeat(retry, 9) + submitted + retry, time.Second, false},
		"it restarts during the job":   {submitted + strings.Repeat(retry, 120), time.Second, false},
		"it has gone during the job":   {submitted + strings.Repeat(retry, 200), time.Second, true},
		"a hiccup now and then is not": {submitted + strings.Repeat(retry, 200), 5 * time.Minute, false},
	} {
		if got := hear(c.log, c.pause); got.hopeless() != c.hopeless {
			t.Errorf("%s: hopeless is %v", name, !c.hopeless)
		}
	}
}

func TestYARNsReportAddsItsDiagnostics(t *testing.T) {
	var got transcript
	got.readReport("Application Report : \n\tState : FINISHED\n\tDiagnostics : Task failed\nJob failed as tasks failed.\n\n\tUnmanaged Application : false\n")
	if said := strings.Join(got.remarks, "|"); said != "Task failed|Job failed as tasks failed." {
		t.Errorf("got %q", said)
	}
}

func TestAFailureIsExplained(t *testing.T) {
	const crash = info + "Task Id : attempt_17_0001_m_000000_0, Status : FAILED\n" +
		"Error: java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code 127\n" +
		"\tat org.apache.hadoop.streaming.PipeMapRed.waitOutputThreads(PipeMapRed.java:326)\n"
	for log, wants := range map[string][]string{
		"":                                {"could not submit", "exit status 1"},
		"ERROR: JAVA_HOME is \x1bnot set": {"could not submit", "JAVA_HOME is  not set"},
		retry:                             {"does not answer at 127.0.0.1:8032"},
		submitted + strings.Repeat(crash, 500) + info + "Job job_17_0001 failed with state FAILED due to: Task failed\n" + info + "Counters: 9\n\tJob Counters": {
			"the job failed", "code 127", "due to: Task failed", "able to run this binary", "yarn logs -applicationId application_17_0001",
		},
	} {
		heard := hear(log, 0)
		got := heard.failure(errors.New("exit status 1")).Error()
		for _, want := range wants {
			if !strings.Contains(got, want) || strings.Contains(got, "Counters") || strings.Contains(got, ".java:") || len(got) > 1000 {
				t.Errorf("want %q, and no noise, in:\n%s", want, got)
			}
		}
	}
}
