package hdfsgateway

import (
	"bufio"
	"context"
	"crypto/md5" //nolint:gosec // Hadoop's file checksum is defined by it
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"log/slog"
	"net"
	"time"

	"hyraxtube/internal/storage/hdfs"
	"hyraxtube/internal/watch"
)

const (
	maxConnections = 1024             // of Hadoop's clients, to all phones together
	maxRequest     = 64 << 10         // bytes
	requestTimeout = 10 * time.Second // to send one; Java keeps an idle connection for 3 s
	// sendBuffer is small because a client asks for the whole rest of a block, and
	// what the kernel has taken has crossed the air whether or not it is read.
	sendBuffer = 256 << 10

	opWriteBlock, opReadBlock, opBlockChecksum = 80, 81, 85
	statusError                                = 1
)

var (
	errNoBlock  = errors.New("this phone has no such block")
	errReadOnly = errors.New("a phone only serves reads and checksums of its own blocks")
	errOwnRack  = errors.New("a phone is no part of the server rack")
)

type baseHeader struct {
	Block pooledBlock `pb:"1"`
}

type clientHeader struct {
	Base   baseHeader `pb:"1"`
	Client string     `pb:"2"`
}

type opAnswer struct {
	Status   uint64          `pb:"1"`
	BadNode  *string         `pb:"2"`
	Checksum *checksumAnswer `pb:"3"`
	Read     *readAnswer     `pb:"4"`
	Message  *string         `pb:"5"`
}

type readRequest struct {
	Header clientHeader `pb:"1"`
	Offset uint64       `pb:"2"`
	Size   uint64       `pb:"3"`
}

type readAnswer struct {
	Checksum checksumKind `pb:"1"`
	Start    uint64       `pb:"2"`
}

type checksumRequest struct {
	Header  baseHeader      `pb:"1"`
	Options checksumOptions `pb:"2"`
}

type checksumOptions struct {
	Type uint64 `pb:"1"`
}

const md5OfCRCs, compositeCRC = 1, 2

type checksumAnswer struct {
	Span    uint64          `pb:"1"`
	CRCs    uint64          `pb:"2"`
	Sum     []byte          `pb:"3"`
	Type    uint64          `pb:"4"`
	Options checksumOptions `pb:"5"`
}

func (d *dataNode) accept() {
	for d.ctx.Err() == nil {
		conn, err := d.listener.Accept()
		if err != nil { // it is closed, or the hub is out of descriptors
			_ = watch.Sleep(d.ctx, time.Second)
			continue
		}
		if !d.connections.TryAcquire(1) {
			d.refused.Add(1)
			_ = conn.Close()
			continue
		}
		d.work.Go(func() {
			defer d.connections.Release(1)
			d.serve(conn.(*net.TCPConn))
		})
	}
}

// serve answers one request after another. Any failure ends this connection alone.
func (d *dataNode) serve(conn *net.TCPConn) {
	defer conn.Close()
	defer context.AfterFunc(d.ctx, func() { _ = conn.Close() })()
	_ = conn.SetWriteBuffer(sendBuffer) // it works without
	for in := bufio.NewReader(conn); ; {
		_ = conn.SetDeadline(time.Now().Add(requestTimeout))
		if _, err := in.Peek(1); err != nil {
			return
		}
		w := &packetWriter{conn: conn}
		if err := d.answer(in, w); err != nil {
			d.refuse(conn, w.sent > 0, err)
			return
		}
		// A client that means to use the connection again says that all was well.
		_ = conn.SetDeadline(time.Now().Add(requestTimeout))
		if w.sent == 0 || readDelimited(in, &none{}) != nil {
			return
		}
	}
}

func (d *dataNode) refuse(conn *net.TCPConn, begun bool, why error) {
	slog.DebugContext(d.ctx, "a request of Hadoop's to a phone failed", "node", d.id.UUID, "from", conn.RemoteAddr(), "err", why)
	if begun {
		// A client may take a clean close for the end of the block.
		_ = conn.SetLinger(0)
		return
	}
	d.refused.Add(1)
	_ = conn.SetWriteDeadline(time.Now().Add(requestTimeout))
	_, _ = conn.Write(delimit(nil, opAnswer{Status: statusError, BadNode: new(d.id.address()), Message: new(why.Error())}))
}

func (d *dataNode) answer(in *bufio.Reader, w *packetWriter) error {
	var head [3]byte
	if _, err := io.ReadFull(in, head[:]); err != nil {
		return err
	} else if version := binary.BigEndian.Uint16(head[:]); version != transferVersion {
		return fmt.Errorf("%w: version %d of the data transfer protocol", errMalformed, version)
	}
	switch head[2] {
	case opReadBlock:
		var request readRequest
		if err := readDelimited(in, &request); err != nil {
			return err
		}
		return d.read(request, w)
	case opBlockChecksum:
		var request checksumRequest
		if err := readDelimited(in, &request); err != nil {
			return err
		}
		return d.checksum(request, w.conn)
	case opWriteBlock: // an append, which leaves its file open and unreadable
		var request struct {
			Header clientHeader `pb:"1"`
		}
		if err := readDelimited(in, &request); err != nil {
			return err
		}
		d.notice(request.Header.Base.Block.ID)
		return errReadOnly
	}
	return errors.Join(errReadOnly, readDelimited(in, &none{}))
}

func (d *dataNode) read(request readRequest, w *packetWriter) error {
	s, found := d.blocks.find(request.Header.Base.Block.block())
	start, size, inside := aligned(request.Offset, request.Size, s.Size)
	switch {
	case request.Header.Client == hdfs.ClientName:
		return errOwnRack
	case !found || !inside:
		return errNoBlock
	}
	w.offset, w.opening = start, delimit(nil, opAnswer{Read: &readAnswer{checksumKind{crc32C, crcSpan}, uint64(start)}})
	if err := d.eachPacket(d.ctx, s, start, size, w.send); err != nil {
		return err
	}
	return w.send(nil)
}

// checksum gives the answer of a stock DataNode that has the same bytes. The
// request's block may be the first part of one.
func (d *dataNode) checksum(request checksumRequest, conn net.Conn) error {
	s, found := d.blocks.find(request.Header.Block.block())
	if !found {
		return errNoBlock
	}
	answer := checksumAnswer{Span: crcSpan, CRCs: (s.Size + crcSpan - 1) / crcSpan, Type: crc32C, Options: checksumOptions{md5OfCRCs}}
	sum, input := md5.New(), func(data []byte) []byte { return appendCRCs(nil, data) } //nolint:gosec // as above
	if request.Options.Type == compositeCRC {
		answer.Options.Type, sum, input = compositeCRC, crc32.New(castagnoli), func(data []byte) []byte { return data }
	}
	err := d.eachPacket(d.ctx, s, 0, int64(min(s.Size, request.Header.Block.Size)), func(data []byte) error {
		_, err := sum.Write(input(data))
		return err
	})
	if err != nil {
		return err
	}
	answer.Sum = sum.Sum(nil)
	_ = conn.SetWriteDeadline(time.Now().Add(requestTimeout))
	_, err = conn.Write(delimit(nil, opAnswer{Checksum: &answer}))
	return err
}
