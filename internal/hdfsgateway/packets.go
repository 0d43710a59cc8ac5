package hdfsgateway

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// Version 28 of the data transfer protocol carries a block in packets, with a
// CRC-32C for each 512 bytes.
const (
	transferVersion = 28
	crcSpan         = 512
	crc32C          = 2 // as a type of checksum
	packetSize      = 64 << 10

	// stallTimeout is how long one packet may wait for the air, or for its reader.
	stallTimeout = 2 * time.Minute
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

var packetData = sync.Pool{New: func() any { return new([packetSize]byte) }}

type checksumKind struct {
	Type uint64 `pb:"1"`
	Span uint64 `pb:"2"`
}

// eachPacket reads a stretch of a block, and passes it on in the pieces that
// packets hold. It fetches little more than use has taken.
func (g *Gateway) eachPacket(ctx context.Context, s span, offset, size int64, use func(data []byte) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stall := time.AfterFunc(stallTimeout, cancel)
	defer stall.Stop()
	r, err := g.open(ctx, s, offset, size)
	if err != nil {
		return err
	}
	defer r.Close()
	buffer := packetData.Get().(*[packetSize]byte)
	defer packetData.Put(buffer)
	for ; size > 0; size -= packetSize {
		data := buffer[:min(size, packetSize)]
		if _, err := io.ReadFull(r, data); err != nil {
			return err
		}
		if err := use(data); err != nil {
			return err
		}
		g.bytesRead.Add(int64(len(data)))
		stall.Reset(stallTimeout)
	}
	return nil
}

// packetWriter sends the packets of one stretch of a block.
type packetWriter struct {
	conn net.Conn
	// opening goes before the first packet. Until then nothing has been promised,
	// and a phone that cannot supply the block can be owned up to.
	opening []byte
	offset  int64 // in the block
	sent    int64 // packets
	head    []byte
}

// send sends a packet. An empty one is the last.
func (w *packetWriter) send(data []byte) error {
	w.head = appendPacketHead(w.head[:0], w.offset, w.sent, data)
	parts := net.Buffers{w.opening, w.head, data}
	w.opening, w.offset, w.sent = nil, w.offset+int64(len(data)), w.sent+1
	_ = w.conn.SetWriteDeadline(time.Now().Add(stallTimeout)) // if it fails, so does the write
	_, err := parts.WriteTo(w.conn)
	return err
}

// appendPacketHead appends all of a packet but its data.
func appendPacketHead(head []byte, offset, number int64, data []byte) []byte {
	const headerSize = 25
	crcs := (len(data) + crcSpan - 1) / crcSpan
	head = binary.BigEndian.AppendUint32(head, uint32(4+crcs*crc32.Size+len(data)))
	head = binary.BigEndian.AppendUint16(head, headerSize)
	head = protowire.AppendFixed64(protowire.AppendTag(head, 1, protowire.Fixed64Type), uint64(offset))
	head = protowire.AppendFixed64(protowire.AppendTag(head, 2, protowire.Fixed64Type), uint64(number))
	head = protowire.AppendVarint(protowire.AppendTag(head, 3, protowire.VarintType), protowire.EncodeBool(len(data) == 0))
	head = protowire.AppendFixed32(protowire.AppendTag(head, 4, protowire.Fixed32Type), uint32(len(data)))
	return appendCRCs(head, data)
}

func appendCRCs(crcs, data []byte) []byte {
	for piece := range slices.Chunk(data, crcSpan) {
		crcs = binary.BigEndian.AppendUint32(crcs, crc32.Checksum(piece, castagnoli))
	}
	return crcs
}

// aligned widens a stretch of a block to whole checksums, if it lies in the block.
func aligned(offset, size, blockSize uint64) (start, length int64, ok bool) {
	if offset > blockSize || size > blockSize-offset {
		return 0, 0, false
	}
	end := min((offset+size+crcSpan-1)/crcSpan*crcSpan, blockSize)
	offset -= offset % crcSpan
	return int64(offset), int64(end - offset), true
}
