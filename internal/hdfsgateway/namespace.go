package hdfsgateway

import (
	"context"
	"fmt"
	"iter"
	"math"
	"path"

	"hyraxtube/internal/storage/hdfs"
)

// The calls that the gateway makes as a client of HDFS.

// byInode returns a name that leads to one file wherever it is, and never to
// another that has taken its place. So no step can hit the server copy that the
// hub renames over a file between that step and the look before it.
func byInode(inode uint64) string { return fmt.Sprint("/.reserved/.inodes/", inode) }

// locate returns a file with its blocks, or nil if there is none.
func (nn *nameNode) locate(ctx context.Context, name string) (*fileStatus, error) {
	var answer struct {
		File *fileStatus `pb:"1"`
	}
	err := nn.call(ctx, nn.asClient, "getLocatedFileInfo", struct {
		Name string `pb:"1"`
	}{name}, &answer)
	return answer.File, unlessMissing(err)
}

// list yields what is in a folder, a page at a time.
func (nn *nameNode) list(ctx context.Context, folder string) iter.Seq2[fileStatus, error] {
	return func(yield func(fileStatus, error) bool) {
		for after, more := "", true; more; {
			var answer struct {
				Page struct {
					Files []fileStatus `pb:"1"`
					Left  uint64       `pb:"2"`
				} `pb:"1"`
			}
			err := nn.call(ctx, nn.asClient, "getListing", struct {
				Folder string `pb:"1"`
				After  string `pb:"2"`
				Locate bool   `pb:"3"`
			}{Folder: folder, After: after}, &answer)
			if unlessMissing(err) != nil {
				yield(fileStatus{}, err)
				return
			}
			for _, f := range answer.Page.Files {
				if after = f.Name; !yield(f, nil) {
					return
				}
			}
			more = answer.Page.Left > 0
		}
	}
}

// remove deletes a file or an empty folder. It is no error if there is none.
func (nn *nameNode) remove(ctx context.Context, name string) error {
	return unlessMissing(nn.call(ctx, nn.asClient, "delete", struct {
		Name      string `pb:"1"`
		Recursive bool   `pb:"2"`
	}{Name: name}, &none{}))
}

func (nn *nameNode) makeFolder(ctx context.Context, name string) error {
	return nn.call(ctx, nn.asClient, "mkdirs", struct {
		Name    string     `pb:"1"`
		Mode    permission `pb:"2"`
		Parents bool       `pb:"3"`
	}{name, permission{uint64(hdfs.FolderMode)}, true}, &none{})
}

// rename makes the folder that it needs.
func (nn *nameNode) rename(ctx context.Context, from, to string, overwrite bool) error {
	request := struct {
		From      string `pb:"1"`
		To        string `pb:"2"`
		Overwrite bool   `pb:"3"`
	}{from, to, overwrite}
	return nn.inFolder(ctx, path.Dir(to), func() error { return nn.call(ctx, nn.asClient, "rename2", request, &none{}) })
}

// inFolder runs a step, and again after making a folder if that is missing.
// Whoever empties a folder removes it, so that may happen more than once.
func (nn *nameNode) inFolder(ctx context.Context, folder string, step func() error) error {
	for tries := 1; ; tries++ {
		if err := step(); !threw(err, "FileNotFoundException") || tries == 5 {
			return err
		}
		if err := nn.makeFolder(ctx, folder); err != nil {
			return err
		}
	}
}

// setModified sets a file's time, in Unix milliseconds.
func (nn *nameNode) setModified(ctx context.Context, inode uint64, modified int64) error {
	const unchanged = math.MaxUint64
	return nn.call(ctx, nn.asClient, "setTimes", struct {
		Name     string `pb:"1"`
		Modified uint64 `pb:"2"`
		Accessed uint64 `pb:"3"`
	}{byInode(inode), uint64(modified), unchanged}, &none{})
}

func (nn *nameNode) setPolicy(ctx context.Context, inode uint64, policy string) error {
	return nn.call(ctx, nn.asClient, "setStoragePolicy", struct {
		Name   string `pb:"1"`
		Policy string `pb:"2"`
	}{byInode(inode), policy}, &none{})
}

type serverDefaults struct {
	Replication uint64 `pb:"4"`
	Encrypted   bool   `pb:"6"`
	Policy      uint64 `pb:"10"`
}

func (nn *nameNode) defaults(ctx context.Context) (serverDefaults, error) {
	var answer struct {
		Defaults serverDefaults `pb:"1"`
	}
	err := nn.call(ctx, nn.asClient, "getServerDefaults", none{}, &answer)
	return answer.Defaults, err
}

// nodes returns every DataNode, alive or dead. Only the superuser may ask.
func (nn *nameNode) nodes(ctx context.Context) ([]nodeInfo, error) {
	const all = 1
	var answer struct {
		Nodes []nodeInfo `pb:"1"`
	}
	err := nn.call(ctx, nn.asClient, "getDatanodeReport", struct {
		Which uint64 `pb:"1"`
	}{all}, &answer)
	return answer.Nodes, err
}

func unlessMissing(err error) error {
	if threw(err, "FileNotFoundException") {
		return nil
	}
	return err
}
