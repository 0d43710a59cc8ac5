package ingest

import (
	"cmp"
	"io"
	"sync"

	"hyraxtube/internal/media/chunk"
)

var buckets = sync.Pool{New: func() any { return new([chunk.Size]byte) }}

// pour is io.Copy with two buckets: one is written while the other is filled, and so hashed.
// A multipart body comes 4 KB at a time, which would be too little to write at once.
func pour(to io.Writer, from io.Reader) (total int64, err error) {
	written := make(chan error, 1)
	written <- nil
	for {
		bucket, n := buckets.Get().(*[chunk.Size]byte), 0
		for more := 0; n < len(bucket) && err == nil; n += more {
			more, err = from.Read(bucket[n:])
		}
		if failed := <-written; failed != nil || err != nil && err != io.EOF { // a wrapped EOF is a body that was cut off
			return total, cmp.Or(failed, err)
		}
		go func() {
			defer buckets.Put(bucket)
			_, err := to.Write(bucket[:n])
			written <- err
		}()
		if total += int64(n); err != nil {
			return total, <-written
		}
	}
}
