package hdfs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	krb "github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/keytab"
)

// loginError is a failure to prove who we are.
type loginError struct{ error }

// kerberos keeps the tickets that sessions share.
type kerberos struct {
	mu    sync.RWMutex // held for reading while login is in use
	login *krb.Client
}

// connect calls connect with the present tickets. If they fail, it reads the
// keytab or the ticket cache afresh, which is how a hub outlives a ticket.
func (k *kerberos) connect(connect func(*krb.Client) (*session, error)) (*session, error) {
	k.mu.RLock()
	tried := k.login
	if tried != nil {
		s, err := connect(tried)
		if _, refused := errors.AsType[loginError](err); !refused {
			k.mu.RUnlock()
			return s, err
		}
	}
	k.mu.RUnlock()

	login, err := logIn()
	if err != nil {
		return nil, loginError{err}
	}
	s, err := connect(login)
	if err != nil {
		login.Destroy()
		return nil, err
	}
	k.replace(login)
	return s, nil
}

func (k *kerberos) logOut() { k.replace(nil) }

func (k *kerberos) replace(login *krb.Client) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.login != nil {
		k.login.Destroy()
	}
	k.login = login
}

// logIn finds credentials where MIT Kerberos does. A keytab comes first,
// because it does not expire, and its first entry names the principal.
func logIn() (*krb.Client, error) {
	conf, err := config.Load(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if _, harmless := errors.AsType[config.UnsupportedDirective](err); err != nil && !harmless {
		return nil, err
	}
	if name := os.Getenv("KRB5_CLIENT_KTNAME"); name != "" {
		keys, err := keytab.Load(strings.TrimPrefix(name, "FILE:"))
		if err != nil || len(keys.Entries) == 0 {
			// The library's error may quote the keys.
			return nil, fmt.Errorf("%s cannot be read as a keytab", name)
		}
		who := keys.Entries[0].Principal
		return krb.NewWithKeytab(strings.Join(who.Components, "/"), who.Realm, keys, conf, krb.DisablePAFXFAST(true)), nil
	}
	name := cmp.Or(os.Getenv("KRB5CCNAME"), fmt.Sprint("/tmp/krb5cc_", os.Getuid()))
	cache, err := loadCache(strings.TrimPrefix(name, "FILE:"))
	if err != nil {
		return nil, fmt.Errorf("the ticket cache, which must be a file: %w", err)
	}
	return krb.NewFromCCache(cache, conf, krb.DisablePAFXFAST(true))
}

// loadCache survives a file that kinit has half written, on which the library panics.
func loadCache(path string) (cache *credentials.CCache, err error) {
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("%s is cut short", path)
		}
	}()
	return credentials.LoadCCache(path)
}

// user returns the name by which HDFS knows us. Hadoop's usual rule makes it
// the first part of a principal.
func (r *Rack) user() string {
	if k := r.kerberos; k != nil {
		k.mu.RLock()
		defer k.mu.RUnlock()
		if k.login != nil {
			name, _, _ := strings.Cut(k.login.Credentials.UserName(), "/")
			return name
		}
	}
	return r.options.User
}
