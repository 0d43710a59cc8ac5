package hdfs

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"

	"hyraxtube/internal/hadooptest"
)

// kerberized returns a cluster that wants Kerberos and encrypts its data on the wire.
func kerberized(t *testing.T) *hadooptest.Cluster {
	c := hadooptest.Shared(t, hadooptest.Kerberos)
	c.Setenv(t)
	wantNoLeaks(t)
	return c
}

// shortenTickets makes the tickets that are asked for from now on last for seconds.
func shortenTickets(t *testing.T) time.Duration {
	const lifetime = 6 * time.Second // the KDC grants little less
	conf, err := os.ReadFile(os.Getenv("KRB5_CONFIG"))
	must(t, err)
	name := filepath.Join(t.TempDir(), "krb5.conf")
	must(t, os.WriteFile(name, bytes.Replace(conf, []byte("[libdefaults]"), fmt.Append(nil, "[libdefaults]\nticket_lifetime = ", lifetime), 1), 0o600))
	t.Setenv("KRB5_CONFIG", name)
	return lifetime
}

// kinit gets a ticket with a keytab, and writes a ticket cache of version 4.
func kinit(t *testing.T, keytab, cache string) {
	t.Setenv("KRB5_CLIENT_KTNAME", keytab)
	login, err := logIn()
	must(t, err)
	t.Setenv("KRB5_CLIENT_KTNAME", "")
	realm := login.Credentials.Realm()
	request, err := messages.NewASReqForTGT(realm, login.Config, login.Credentials.CName())
	must(t, err)
	reply, err := login.ASExchange(realm, request, 0)
	must(t, err)
	ticket, err := reply.Ticket.Marshal()
	must(t, err)

	out := []byte{5, 4, 0, 0}
	numbers := func(values ...int64) {
		for _, value := range values {
			out = binary.BigEndian.AppendUint32(out, uint32(value))
		}
	}
	counted := func(data []byte) {
		numbers(int64(len(data)))
		out = append(out, data...)
	}
	for _, name := range []types.PrincipalName{reply.CName, reply.CName, reply.Ticket.SName} {
		numbers(int64(name.NameType), int64(len(name.NameString)))
		for _, part := range append([]string{realm}, name.NameString...) {
			counted([]byte(part))
		}
	}
	granted := reply.DecryptedEncPart
	out = binary.BigEndian.AppendUint16(out, uint16(granted.Key.KeyType))
	counted(granted.Key.KeyValue)
	numbers(granted.AuthTime.Unix(), granted.AuthTime.Unix(), granted.EndTime.Unix(), 0)
	out = append(out, 0) // not a session key
	numbers(0, 0, 0)     // no flags, addresses or authorisation data
	counted(ticket)
	counted(nil)
	must(t, os.WriteFile(cache, out, 0o600))
}

func TestKerberosConformance(t *testing.T) { conform(t, kerberized(t)) }

func TestKerberosWithAKeytabOutlivesItsTickets(t *testing.T) {
	c := kerberized(t)
	lifetime := shortenTickets(t)
	r, began := withClip(t, c), time.Now()
	eventually(t, "the first tickets have expired", func() bool {
		must(t, r.Check(t.Context()))
		return time.Since(began) > lifetime+2*time.Second
	})
	wantClip(t, r, key)
}

func TestKerberosWithATicketCacheFollowsKinit(t *testing.T) {
	c := kerberized(t)
	keytab, usual, cache := os.Getenv("KRB5_CLIENT_KTNAME"), os.Getenv("KRB5_CONFIG"), filepath.Join(t.TempDir(), "tickets")
	t.Setenv("KRB5CCNAME", "FILE:"+cache)
	shortenTickets(t)
	kinit(t, keytab, cache)
	r := open(t, c.URL())
	must(t, r.Check(t.Context()))
	eventually(t, "the ticket has expired", func() bool { return r.Check(t.Context()) != nil })
	wantDown(t, r.Down(), "Kerberos login", "kinit")

	t.Setenv("KRB5_CONFIG", usual)
	kinit(t, keytab, cache)
	eventually(t, "the new ticket is found", func() bool { return r.Down() == nil })
	must(t, r.Check(t.Context()))
}

func TestKerberosTroubleIsNamed(t *testing.T) {
	c := kerberized(t)
	short := filepath.Join(t.TempDir(), "short")
	must(t, os.WriteFile(short, []byte{5, 4, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 9, 0}, 0o600))
	for words, env := range map[string][]string{
		"needs Kerberos": {"HADOOP_CONF_DIR=" + t.TempDir()},
		"as a keytab":    {"KRB5_CLIENT_KTNAME=" + short + "-missing"},
		"no such file":   {"KRB5_CLIENT_KTNAME=", "KRB5CCNAME=" + short + "-missing"},
		"cut short":      {"KRB5_CLIENT_KTNAME=", "KRB5CCNAME=" + short},
	} {
		t.Run(words, func(t *testing.T) {
			for _, variable := range env {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			_, err := open(t, c.URL()).Open(t.Context(), key)
			wantDown(t, err, words, "KRB5_CLIENT_KTNAME")
		})
	}
}
