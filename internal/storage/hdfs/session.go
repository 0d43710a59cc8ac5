package hdfs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/colinmarc/hdfs/v2"
	krb "github.com/jcmturner/gokrb5/v8/client"
)

// nameNodePatience is how long a NameNode may be silent.
const nameNodePatience = 5 * time.Second

// Ways in which a NameNode's address can be of no use.
var (
	errNotNameNode   = errors.New("not a NameNode")
	errStandby       = errors.New("standby")
	errStarting      = errors.New("starting")
	errWantsKerberos = errors.New("wants Kerberos")
)

// session is a client of one NameNode that serves one caller at a time. The
// library takes no context and tells a dialler nothing of who is calling, so
// only a client of its own lets a caller cut its connections and no others.
// It also waits for no other caller's lock, and remembers no old failure.
type session struct {
	*hdfs.Client
	ctx      context.Context
	cut      context.CancelFunc // closes every connection
	nameNode *nameNodeConn
	hangUp   func() // leaves only DataNodes within reach
	link
}

// connect starts a session, which ctx can cut until connect returns.
func (r *Rack) connect(ctx context.Context, address string) (*session, error) {
	if r.kerberos == nil {
		return r.connectAs(ctx, address, nil)
	}
	return r.kerberos.connect(func(login *krb.Client) (*session, error) { return r.connectAs(ctx, address, login) })
}

func (r *Rack) connectAs(ctx context.Context, address string, login *krb.Client) (*session, error) {
	s := &session{link: link{nodes: &r.dataNodes}}
	s.ctx, s.cut = context.WithCancel(r.life)
	defer context.AfterFunc(ctx, s.cut)()
	raw, err := dial(s.ctx, address, nameNodePatience)
	if err != nil {
		s.cut()
		return nil, err
	}
	c := watchConn(s.ctx, raw, nameNodePatience)
	s.nameNode = &nameNodeConn{conn: c, in: bufio.NewReader(c)}

	options, unused := r.options, true
	options.Addresses, options.KerberosClient = []string{address}, login
	options.NamenodeDialFunc = func(context.Context, string, string) (net.Conn, error) {
		if !unused {
			return nil, errHungUp
		}
		unused = false
		return s.nameNode, nil
	}
	options.DatanodeDialFunc = func(_ context.Context, _, address string) (net.Conn, error) {
		return s.dial(s.ctx, address)
	}
	if s.Client, err = hdfs.NewClient(options); err != nil {
		defer s.cut()
		if lost := s.lost(err); lost != nil {
			return nil, lost
		}
		return nil, loginError{err}
	}
	s.hangUp = sync.OnceFunc(func() {
		_ = c.Close() // first, or Close would wait behind the renewal of a lease
		_ = s.Close()
	})
	return s, nil
}

func (s *session) end() {
	s.cut()
	s.hangUp()
}

// lost returns why the NameNode is of no use, if a call's error comes of that.
func (s *session) lost(err error) error {
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "StandbyException"):
		return errStandby
	case strings.Contains(err.Error(), "RpcNoSuchProtocolException"):
		return errNotNameNode
	case strings.Contains(remoteMessage(err), "still not started"):
		return errStarting
	}
	return s.nameNode.err()
}

// nameNodeConn looks at the first answer before the library does, which would
// take "HTTP" for the length of a message, and drops the words of a refusal.
type nameNodeConn struct {
	*conn
	in      *bufio.Reader
	greeted bool
}

func (c *nameNodeConn) Read(p []byte) (int, error) {
	if !c.greeted {
		c.greeted = true
		if _, err := c.in.Peek(1); err != nil {
			return 0, err
		}
		switch first, _ := c.in.Peek(c.in.Buffered()); {
		case first[0] != 0: // no first answer is 16 MB long
			return 0, c.note(errNotNameNode)
		case bytes.Contains(first, []byte("SIMPLE authentication is not enabled")):
			return 0, c.note(errWantsKerberos)
		}
	}
	return c.in.Read(p)
}
