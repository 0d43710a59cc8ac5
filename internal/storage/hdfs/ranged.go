package hdfs

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"net"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// What follows is version 28 of Hadoop's data transfer protocol.
var (
	opReadBlock = []byte{0, 28, 81} // before an OpReadBlockProto and its length
	readSuccess = []byte{2, 8, 0}   // a ClientReadStatusProto and its length
)

// Fields of OpReadBlockProto, and of its ClientOperationHeaderProto.
const (
	headerField     = 1
	lenField        = 3
	clientNameField = 2
)

// signature gives a request ClientName, which the library has no way to set.
var signature = protowire.AppendBytes(protowire.AppendTag(nil, headerField, protowire.BytesType),
	protowire.AppendString(protowire.AppendTag(nil, clientNameField, protowire.BytesType), ClientName))

// rangedConn stands between the library and a DataNode during a read. The
// library asks for the whole rest of a block and hangs up when it has enough,
// which costs a DataNode a thread, megabytes of unread data and a logged
// exception for every range. rangedConn asks only for what is wanted, and
// follows the answer to its end, so that the connection can serve again.
// The library still verifies the bytes. Under SASL, all passes untouched.
type rangedConn struct {
	*conn
	in    *bufio.Reader // takes a packet's head in one system call; the data passes it by
	want  int64
	reuse func(net.Conn)

	state answerState
	left  int   // of the present message or packet
	due   int64 // of the bytes asked for, less those of the packets begun
}

type answerState int

const (
	unasked answerState = iota
	opaque
	atResponse
	inPackets
	atLastPacket
)

func (c *rangedConn) Write(p []byte) (int, error) {
	if c.state != unasked {
		return c.conn.Write(p)
	}
	c.state = opaque
	request, length, ok := narrow(p, c.want)
	if !ok {
		return c.conn.Write(p)
	}
	c.state, c.due = atResponse, length
	_, err := c.conn.Write(request)
	return len(p), err
}

// narrow returns a request to read at most want bytes, and how many that is,
// if what it is given is a request to read.
func narrow(request []byte, want int64) (narrowed []byte, length int64, ok bool) {
	rest, ok := bytes.CutPrefix(request, opReadBlock)
	op, n := protowire.ConsumeBytes(rest)
	if !ok || n != len(rest) {
		return nil, 0, false
	}
	for fields := op; len(fields) > 0; fields = fields[n:] {
		var number protowire.Number
		if number, _, n = protowire.ConsumeField(fields); n < 0 {
			break
		}
		if number == lenField {
			asked, _ := protowire.ConsumeVarint(fields[protowire.SizeTag(lenField):])
			length = min(int64(asked), want)
			// Of two values of a field, the later counts.
			op = protowire.AppendTag(slices.Concat(op, signature), lenField, protowire.VarintType)
			return protowire.AppendBytes(slices.Clone(opReadBlock), protowire.AppendVarint(op, uint64(length))), length, true
		}
	}
	return nil, 0, false
}

func (c *rangedConn) Read(p []byte) (int, error) {
	if c.state == opaque {
		return c.in.Read(p)
	}
	if c.left == 0 {
		if err := c.measure(); err != nil {
			return 0, err
		}
	}
	n, err := c.in.Read(p[:min(len(p), c.left)])
	c.left -= n
	return n, err
}

// measure finds the length of the next part of the answer.
func (c *rangedConn) measure() error {
	if c.state == atResponse {
		head, err := c.in.Peek(3)
		length, n := binary.Uvarint(head)
		c.state, c.left = inPackets, max(1, n+int(length))
		return err
	}
	// A packet gives the length of its checksums and data, plus four, and then
	// that of its header. Only the last has no data.
	head, err := c.in.Peek(6)
	if err != nil {
		return err
	}
	payload := max(0, int(binary.BigEndian.Uint32(head))-4)
	c.left = len(head) + int(binary.BigEndian.Uint16(head[4:])) + payload
	if c.due -= int64(payload); payload == 0 {
		c.state = atLastPacket
	}
	return nil
}

// Close passes the connection on if the library has read all its data.
func (c *rangedConn) Close() error {
	if c.state == inPackets && c.left == 0 && c.due <= 0 {
		_ = c.measure()
	}
	finished := c.state == atLastPacket
	if c.state = opaque; finished {
		_, _ = c.in.Discard(c.left)
		if _, err := c.conn.Write(readSuccess); err == nil {
			if raw, ok := c.detach(); ok {
				c.reuse(raw)
			}
		}
	}
	return c.conn.Close()
}
