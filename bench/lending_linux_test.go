package bench

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	"hyraxtube/e2e/programs"
	"hyraxtube/e2e/shaped"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// BenchmarkThreeCopies times placing three copies of a clip that the hub has on
// three real agents, from the request until all are recorded, against passing
// the same clip from phone to phone over the same links.
func BenchmarkThreeCopies(b *testing.B) {
	for _, megabytes := range []int64{2, 8} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			network := shaped.New(b)
			var cells []*shaped.Cell
			for range 3 {
				cells = append(cells, network.Cell(18*shaped.Mbit, shaped.Mbit))
			}
			hub := programs.StartHub(b, b.TempDir(), "--listen", network.Host.String()+":0", "--phone-copies")
			event := hub.CreateEvent(nil)
			for _, cell := range cells {
				phone := programs.NewPhone(b)
				phone.Cell = cell
				phone.Join(event, "--lend", "1GB")
			}
			clip, guest := mediatest.Clip{Padding: megabytes * 1e6}.Write(b), hub.Join(event, "Row F")
			it := guest.Upload(event, "file", clip).Expect(http.StatusCreated).Item()
			guest.Await(it, "rated", hubtest.Item.Rated)

			direct := seconds(func() {
				guest.Send(http.MethodPatch, it.Path(), hubtest.Fields{"replication": 4}).Expect(http.StatusOK)
				guest.Await(it, "on three phones", func(it hubtest.Item) bool { return len(it.Copies) == 4 })
			})
			chained := chain(b, clip, cells)
			report(b, map[string]float64{"hub-s": direct, "chain-s": chained, "x": chained / direct})
		})
	}
}

// chain times HDFS's kind of write at its best: each phone passes bytes on as
// they come, over bare TCP, with no encryption, checksum or sync.
func chain(b *testing.B, path string, cells []*shaped.Cell) float64 {
	clip, err := os.ReadFile(path)
	hubtest.Must(b, err)
	ins, outs := make([]net.Conn, len(cells)), make([]net.Conn, len(cells))
	for i, cell := range cells {
		var listener net.Listener
		hubtest.Must(b, cell.Inside(func() (err error) {
			listener, err = net.Listen("tcp", cell.Addr.String()+":0")
			return err
		}))
		defer listener.Close()
		dial := func() (err error) {
			outs[i], err = net.Dial("tcp", listener.Addr().String())
			return err
		}
		if i == 0 {
			hubtest.Must(b, dial())
		} else {
			hubtest.Must(b, cells[i-1].Inside(dial))
		}
		ins[i], err = listener.Accept()
		hubtest.Must(b, err)
		defer ins[i].Close()
		defer outs[i].Close()
	}
	dir := b.TempDir()
	return seconds(func() {
		var phones errgroup.Group
		phones.Go(func() error {
			_, err := outs[0].Write(clip)
			return err
		})
		for i, in := range ins {
			phones.Go(func() error {
				kept, err := os.Create(filepath.Join(dir, in.LocalAddr().String()))
				if err != nil {
					return err
				}
				defer kept.Close()
				to := io.Writer(kept)
				if i+1 < len(outs) {
					to = io.MultiWriter(outs[i+1], kept)
				}
				_, err = io.CopyN(to, in, int64(len(clip)))
				return err
			})
		}
		hubtest.Must(b, phones.Wait())
	})
}
