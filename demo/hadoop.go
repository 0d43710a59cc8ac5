package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
)

const clusterScript = "deploy/hadoop/cluster"

// clusterPort keeps clear of a cluster that the user has at the usual one.
func clusterPort() string { return cmp.Or(os.Getenv("HYRAX_CLUSTER_PORT"), "28020") }

// hadoopFlags put the rack in HDFS, and every address but 127.0.0.1 outside the venue.
func hadoopFlags() []string {
	return []string{"--rack", "hdfs://127.0.0.1:" + clusterPort() + "/hyrax", "--datanode-ip", "127.0.0.2", "--venue-net", "127.0.0.1/32"}
}

func (d *demo) clusterDir() string { return filepath.Join(d.dir, "cluster") }

// cluster runs the cluster's script, and returns what it printed.
func (d *demo) cluster(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, clusterScript, args...)
	cmd.Env = append(os.Environ(), "HYRAX_CLUSTER_PORT="+clusterPort(), "HYRAX_CLUSTER_DIR="+d.clusterDir())
	cmd.Stderr, cmd.Cancel = &complaint, func() error { return cmd.Process.Signal(os.Interrupt) }
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("cluster %s: %w\n%s", strings.Join(args, " "), err, &complaint)
	}
	return string(out), nil
}

// tourHadoop shows each part of the system at work, and fails if one is not.
func (d *demo) tourHadoop(ctx context.Context) error {
	for _, stop := range []func(context.Context) error{d.showPhoneRack, d.showRatings, d.showRoutes} {
		if err := poll(ctx, func() error { return stop(ctx) }); err != nil {
			return err
		}
	}
	if !d.check {
		fmt.Printf(hadoopWelcome, d.clusterDir(), clusterScript, "/hyrax/event="+d.event.ID)
	}
	return nil
}

//nolint:gosec // it holds no credential
const hadoopWelcome = `
To use Hadoop's own commands, in another shell:

  eval "$(HYRAX_CLUSTER_DIR=%s %s env)"
  hdfs dfs -ls '%[3]s/videos/*'     # those dated 1970 are only on phones
  hdfs fsck %[3]s -files -blocks -racks
  hdfs dfs -setrep 3 %[3]s/videos
  mapred examples wordcount %[3]s/sensors/text /counted
`

func (d *demo) showPhoneRack(ctx context.Context) error {
	topology, err := d.cluster(ctx, "hdfs", "dfsadmin", "-printTopology")
	if err != nil {
		return err
	}
	fsck, err := d.cluster(ctx, "hdfs", "fsck", "/hyrax", "-files", "-blocks", "-racks")
	blocks := strings.Count(fsck, "[/phone-rack/")
	if err != nil || blocks == 0 {
		return cmp.Or(err, errors.New("fsck finds no block on a phone"))
	}
	fmt.Printf("\n$ hdfs dfsadmin -printTopology\n%sfsck finds %d blocks on phones.\n", topology, blocks)
	return nil
}

// showRatings has Hadoop read the index, and a search find the best clips in it.
func (d *demo) showRatings(ctx context.Context) error {
	type row struct {
		ID      string   `parquet:"id"`
		Quality *float64 `parquet:"quality,optional"`
		Source  string   `parquet:"quality_source,optional"`
	}
	index := "/hyrax/event=" + d.event.ID + "/index/part-000000.parquet"
	file, err := d.cluster(ctx, "hdfs", "dfs", "-cat", index)
	if err != nil {
		return err
	}
	rows, err := parquet.Read[row](strings.NewReader(file), int64(len(file)))
	var found struct{ Items []item }
	if err := errors.Join(err, d.hub.get(ctx, "/events/"+d.event.ID+"/items?kind=video&sort=quality&min_quality=75", &found)); err != nil {
		return err
	}
	var lines []string
	for _, it := range found.Items {
		if i := slices.IndexFunc(rows, func(r row) bool { return r.ID == it.ID && r.Source == "accelerometer" }); i >= 0 {
			lines = append(lines, fmt.Sprintf("  %5.1f  %s, from %s\n", *rows[i].Quality, it.Name, it.Guest))
		}
	}
	if len(lines) == 0 {
		return errors.New("HDFS has no accelerometer's rating of a clip that search finds")
	}
	fmt.Printf("\nA search for steady clips, with their accelerometer ratings from %s:\n%s", index, strings.Join(lines, ""))
	return nil
}

// showRoutes plays two clips that are only on their phones.
func (d *demo) showRoutes(ctx context.Context) error {
	items, err := d.hub.items(ctx, d.event)
	items = slices.DeleteFunc(items, func(it item) bool {
		return !it.Available || it.Replication > 1 || len(it.Copies) != 1 || !strings.HasPrefix(it.Copies[0].Rack, "/phone-rack")
	})
	if err != nil || len(items) < 2 {
		return cmp.Or(err, errors.New("too few items are only on their phones"))
	}
	inside, _, err := d.hub.view(ctx, items[0], "127.0.0.1", http.StatusTemporaryRedirect)
	if err != nil {
		return err
	}
	_, size, err := d.hub.view(ctx, items[1], "127.0.0.9", http.StatusOK)
	if err != nil {
		return err
	}
	phone, _, _ := strings.Cut(inside.Get("Location"), "?")
	fmt.Printf("\nA viewer in the venue gets 307 to %s\nA viewer outside gets 200, and %d bytes through the phone's tunnel.\n", phone, size)
	return nil
}

// view asks for an original from an address, and wants a status.
func (h hub) view(ctx context.Context, it item, from string, want int) (_ http.Header, size int64, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, h.url+"/api/v1/items/"+it.ID+"/content", nil)
	if err != nil {
		return nil, 0, err
	}
	req.Header.Set("Authorization", "Bearer "+h.adminToken)
	viewer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}
	resp, err := (&http.Transport{DialContext: viewer.DialContext, DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		return nil, 0, err
	}
	defer resp.Body.Close()
	if size, err = io.Copy(io.Discard, resp.Body); resp.StatusCode != want {
		err = fmt.Errorf("a viewer at %s got %s for %s", from, resp.Status, it.Name)
	}
	return resp.Header, size, err
}
