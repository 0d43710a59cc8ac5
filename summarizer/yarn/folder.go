package yarn

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"time"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/hdfs"
)

// Each job has a folder, named for the time of its start, in the rack's jobsFolder.
const (
	jobsFolder   = "_jobs"
	timeLayout   = "20060102T150405Z"
	programFile  = "hyraxtube"
	manifestFile = "manifest"
	outputFolder = "output"

	// abandonedAfter is longer than any job, whose tokens last as long.
	abandonedAfter = 7 * 24 * time.Hour
)

// folder holds a job's files.
type folder struct {
	rack *hdfs.Rack
	key  string
}

func openFolder(rackURL string) (folder, error) {
	rack, err := hdfs.Open(rackURL)
	return folder{rack, path.Join(jobsFolder, time.Now().UTC().Format(timeLayout)+"-"+rand.Text()[:8])}, err
}

func (f folder) fill(ctx context.Context, manifest []byte) error {
	// This name reaches the running binary even after an upgrade has replaced it.
	if err := f.rack.Import(ctx, path.Join(f.key, programFile), "/proc/self/exe"); err != nil {
		return err
	}
	return f.rack.Put(ctx, path.Join(f.key, manifestFile), bytes.NewReader(manifest))
}

// Hadoop unescapes the name of a file in some options, which take its uri, and
// not in others, which take its path.

func (f folder) uri(name string) string { return f.rack.String() + "/" + path.Join(f.key, name) }

func (f folder) path(name string) string {
	server, root := splitURL(f.rack.String())
	return server + path.Join(root, f.key, name)
}

func splitURL(rack string) (server, root string) {
	u, err := url.Parse(rack)
	if err != nil {
		return rack, "" // for hdfs.Open to refuse
	}
	return "hdfs://" + u.Host, u.Path
}

func (f folder) succeeded(ctx context.Context) bool {
	_, err := f.read(ctx, path.Join(f.key, outputFolder, "_SUCCESS"))
	return err == nil
}

// output returns what the reducers wrote.
func (f folder) output(ctx context.Context) (output []byte, err error) {
	for file, err := range f.rack.List(ctx, path.Join(f.key, outputFolder)) {
		var part []byte
		if err == nil && strings.HasPrefix(path.Base(file.Key), "part-") {
			part, err = f.read(ctx, file.Key)
		}
		if err != nil {
			return nil, fmt.Errorf("read the job's output: %w", err)
		}
		output = append(output, part...)
	}
	return output, nil
}

func (f folder) read(ctx context.Context, key string) ([]byte, error) {
	file, err := f.rack.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// close removes the job's files, and any that a killed command left long ago.
func (f folder) close(ctx context.Context) error {
	defer f.rack.Close()
	for file, err := range f.rack.List(ctx, jobsFolder) {
		if err == nil && (strings.HasPrefix(file.Key, f.key+"/") || abandoned(file, time.Now())) {
			err = f.rack.Remove(ctx, file.Key)
		}
		if err != nil {
			return errors.Join(fmt.Errorf("files may be left in %s", f.path("")), err)
		}
	}
	return nil
}

func abandoned(file storage.Entry, now time.Time) bool {
	stamp, _, _ := strings.Cut(strings.TrimPrefix(file.Key, jobsFolder+"/"), "-")
	began, err := time.Parse(timeLayout, stamp)
	return err == nil && now.Sub(began) > abandonedAfter
}
