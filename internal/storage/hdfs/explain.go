package hdfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"regexp"
	"strings"
	"syscall"

	"github.com/colinmarc/hdfs/v2"

	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// down makes an error for an operator. It wraps no cause, lest a missing
// folder or keytab pass for a missing file.
func down(format string, args ...any) error {
	return fmt.Errorf("%w: %s", storage.ErrDown, fmt.Sprintf(format, args...))
}

// full is down for a lack of room.
func full(format string, args ...any) error {
	return media.Errorf(media.ErrFull, "%w", down(format, args...))
}

// unreachable explains how each NameNode was lost.
func (r *Rack) unreachable(lost []error) error {
	reasons := make([]string, len(lost))
	for i, err := range lost {
		reasons[i] = whyLost(r.location.nameNodes[i], err)
	}
	return down("%s", strings.Join(reasons, "; and "))
}

func whyLost(address string, err error) string {
	const rightPort = "give the NameNode's RPC address, which `hdfs getconf -nnRpcAddresses` prints"
	_, login := errors.AsType[loginError](err)
	_, lookup := errors.AsType[*net.DNSError](err)
	switch {
	case login:
		return fmt.Sprintf("Kerberos login to the NameNode at %s failed (%v): run kinit, or set KRB5_CLIENT_KTNAME to a keytab, and check KRB5_CONFIG", address, err)
	case errors.Is(err, errWantsKerberos):
		return fmt.Sprintf("the NameNode at %s needs Kerberos: set HADOOP_CONF_DIR to the cluster's configuration, and run kinit or set KRB5_CLIENT_KTNAME to a keytab", address)
	case errors.Is(err, errStandby):
		return fmt.Sprintf("the NameNode at %s is a standby: name the nameservice in the rack's URL, and see that `hdfs haadmin -getAllServiceState` shows an active one", address)
	case errors.Is(err, errStarting):
		return fmt.Sprintf("the NameNode at %s is still starting: wait for it", address)
	case lookup:
		return fmt.Sprintf("unknown host in %s: check its spelling, or for a nameservice set HADOOP_CONF_DIR", address)
	case errors.Is(err, syscall.ECONNREFUSED):
		return fmt.Sprintf("connection refused at %s: start the NameNode, or %s", address, rightPort)
	case timedOut(err):
		return fmt.Sprintf("no answer from %s in %v: check the NameNode, its address and any firewall", address, nameNodePatience)
	case errors.Is(err, errNotNameNode):
		return fmt.Sprintf("what answers at %s is not a NameNode's RPC port: %s", address, rightPort)
	case errors.Is(err, errHungUp), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return fmt.Sprintf("%s hung up, so it has just stopped or is not a NameNode's RPC port: start the NameNode, or %s", address, rightPort)
	}
	return fmt.Sprintf("the NameNode at %s cannot be reached (%v): check the address and the network", address, err)
}

// explain puts the error of a call on a file or folder into an operator's words.
func (r *Rack) explain(name string, err error) error {
	root, message := shellWord(r.location.root), remoteMessage(err)
	switch {
	case err == nil, errors.Is(err, storage.ErrDown), errors.Is(err, errClosed),
		errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, fs.ErrPermission), strings.Contains(err.Error(), "AccessControlException"):
		user := r.user()
		return down("the HDFS user %s has no permission for %s: as the HDFS superuser, run `hdfs dfs -mkdir -p %s && hdfs dfs -chown -R %s %[3]s`, and let that user pass through the folders above",
			user, name, root, shellWord(user))
	case strings.Contains(message, "safe mode"):
		return down("the NameNode is in safe mode: it leaves by itself after a start, once its DataNodes report; otherwise see that it has disk space, and run `hdfs dfsadmin -safemode leave`")
	case strings.Contains(err.Error(), "QuotaExceededException"):
		return full("an HDFS quota is used up (%s): see `hdfs dfs -count -q -h %s`, and raise it with `hdfs dfsadmin -setSpaceQuota` or `-setQuota`", message, root)
	case strings.Contains(message, "There are 0 datanode(s) running"):
		return down("the cluster has no live DataNodes: start them, and see `hdfs dfsadmin -report`")
	case strings.Contains(message, "could only be written to"):
		return full("the cluster is full, or no DataNode with room is in service: free some space or add a DataNode, and see `hdfs dfsadmin -report`")
	case strings.Contains(err.Error(), "ParentNotDirectory"), errors.Is(err, fs.ErrExist):
		return down("a file and a folder in HDFS want the same name, at or above %s: move one away, or give the rack another path", name)
	case message != "":
		return down("HDFS refused a call on %s (%s): see the NameNode's log", name, message)
	}
	return down("a call on %s failed (%v): see `hdfs dfsadmin -report`", name, err)
}

// remoteMessage returns the words of a Java exception, without its stack.
func remoteMessage(err error) string {
	var remote hdfs.Error
	if !errors.As(err, &remote) {
		return ""
	}
	first, _, _ := strings.Cut(remote.Message(), "\n")
	return first
}

var plainWord = regexp.MustCompile(`^[\w/.=@-]+$`)

// shellWord makes s safe to paste into a command.
func shellWord(s string) string {
	if plainWord.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
