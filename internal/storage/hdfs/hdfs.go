// Package hdfs is a server rack in Apache Hadoop's file system.
//
// The protocols are those of github.com/colinmarc/hdfs. This package adds what
// a hub needs of them: contexts and deadlines (session.go), failover between
// NameNodes (call.go), reads and writes that outlive a DataNode (file.go,
// pipeline.go), cheap ranges (ranged.go), errors that tell an operator what to
// do (explain.go), and a blind eye to what is on phones (phones.go).
package hdfs

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"iter"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"hyraxtube/internal/storage"
)

// Rack implements storage.Rack.
type Rack struct {
	location location
	options  hdfs.ClientOptions
	conf     hadoopconf.HadoopConf
	kerberos *kerberos // nil unless the configuration asks for it

	active    atomic.Int32          // which NameNode answered last
	down      atomic.Pointer[error] // why none answers
	dataNodes dataNodes

	// A player asks for one range after another, so the readers of closed files
	// are kept. One is of use until its file's count of changes moves on.
	readers shelf[*reader]
	changes [256]atomic.Uint64 // by a hash of the file's name

	life    context.Context // ends with Close, and every connection with it
	end     context.CancelFunc
	probing sync.Mutex // held by the probe
}

// Open returns the rack at hdfs://HOST[:PORT]/PATH, hdfs://NAMESERVICE/PATH or
// hdfs:///PATH, for the caller to close. It reads Hadoop's configuration and
// touches no network.
func Open(url string) (*Rack, error) {
	conf, err := loadConf()
	if err != nil {
		return nil, err
	}
	r := &Rack{conf: conf}
	if r.location, err = locationOf(url, conf); err != nil {
		return nil, fmt.Errorf("the rack %q cannot be used: %w", url, err)
	}
	if r.options, err = clientOptions(conf); err != nil {
		return nil, err
	}
	if r.options.KerberosClient != nil {
		r.kerberos = &kerberos{}
	}
	r.life, r.end = context.WithCancel(context.Background())
	return r, nil
}

// String returns the rack's URL in its normal form.
func (r *Rack) String() string { return r.location.String() }

// Close ends every call and connection.
func (r *Rack) Close() error {
	r.end()
	r.probing.Lock()
	defer r.probing.Unlock()
	r.readers.close()
	r.dataNodes.idle.close()
	if r.kerberos != nil {
		r.kerberos.logOut()
	}
	return nil
}

// Remove implements storage.Rack. It also removes the folders that it empties.
func (r *Rack) Remove(ctx context.Context, key string) error {
	name, err := r.path(key)
	if err != nil {
		return err
	}
	defer r.changed(name)
	c := r.call(ctx)
	defer c.end()
	return r.explain(name, c.do(func(s *session) error {
		if err := s.Remove(name); err != nil {
			return unlessMissing(err)
		}
		// HDFS refuses to remove a folder that holds anything.
		for folder := path.Dir(name); folder != r.location.root && s.Remove(folder) == nil; {
			folder = path.Dir(folder)
		}
		return nil
	}))
}

// List implements storage.Rack.
func (r *Rack) List(ctx context.Context, folder string) iter.Seq2[storage.Entry, error] {
	return func(yield func(storage.Entry, error) bool) {
		if !fs.ValidPath(folder) {
			yield(storage.Entry{}, fmt.Errorf("folder %q: %w", folder, fs.ErrInvalid))
			return
		}
		c := r.call(ctx)
		defer c.end()
		for left := []string{folder}; len(left) > 0; {
			folder := left[len(left)-1]
			if left = left[:len(left)-1]; folder == storage.Staging {
				continue
			}
			name := path.Join(r.location.root, folder)
			var infos []fs.FileInfo
			if err := c.do(func(s *session) (err error) {
				infos, err = s.ReadDir(name)
				return unlessMissing(err)
			}); err != nil {
				yield(storage.Entry{}, r.explain(name, err))
				return
			}
			for _, info := range infos {
				if key := path.Join(folder, info.Name()); info.IsDir() {
					left = append(left, key)
				} else if !onPhoneOnly(info) && !yield(storage.Entry{Key: key, Size: info.Size()}, nil) {
					return
				}
			}
		}
	}
}

// path returns the name in HDFS of the file that has a key.
func (r *Rack) path(key string) (string, error) {
	if !fs.ValidPath(key) || key == "." || strings.Contains(key, ":") {
		return "", fmt.Errorf("key %q: %w", key, fs.ErrInvalid)
	}
	return path.Join(r.location.root, key), nil
}

// changed makes the next Open of a file ask the NameNode.
func (r *Rack) changed(name string) { r.changesOf(name).Add(1) }

func (r *Rack) changesOf(name string) *atomic.Uint64 {
	return &r.changes[byte(crc32.ChecksumIEEE([]byte(name)))]
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// fileID tells a file from an earlier or later one of the same name.
func fileID(info fs.FileInfo) uint64 { return info.Sys().(*hdfs.FileStatus).GetFileId() }
