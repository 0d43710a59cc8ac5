package hdfs

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/user"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"
)

const defaultPort = "8020"

// location is where a rack is.
type location struct {
	authority string   // HOST:PORT, or a nameservice
	nameNodes []string // the addresses that it stands for
	root      string
}

func (l location) String() string {
	return (&url.URL{Scheme: "hdfs", Host: l.authority, Path: l.root}).String()
}

// locationOf reads a rack's URL in the light of Hadoop's configuration.
func locationOf(rawURL string, conf hadoopconf.HadoopConf) (location, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "hdfs" || u.Opaque != "" || u.User != nil || strings.ContainsAny(rawURL, "?#") {
		return location{}, errors.New("write it as hdfs://HOST:PORT/PATH, hdfs://NAMESERVICE/PATH or hdfs:///PATH")
	}
	l := location{root: path.Clean("/" + u.Path)}
	if l.root == "/" || strings.Contains(l.root, ":") {
		return location{}, errors.New("its path must name a folder for the hub alone, such as /hyraxtube, and have no colon")
	}
	if u.Host == "" {
		if u, err = url.Parse(conf["fs.defaultFS"]); err != nil || u.Scheme != "hdfs" || u.Host == "" {
			return location{}, errors.New("it names no NameNode, and neither does fs.defaultFS in HADOOP_CONF_DIR")
		}
	}
	if l.nameNodes = conf.NamenodesForNameservice(u.Host); l.nameNodes != nil {
		l.authority = u.Host
		return l, nil
	}
	if slices.Contains(strings.Fields(strings.ReplaceAll(conf["dfs.nameservices"], ",", " ")), u.Host) {
		return location{}, fmt.Errorf("HADOOP_CONF_DIR gives the nameservice %s no dfs.namenode.rpc-address", u.Host)
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), defaultPort), 10, 16)
	if err != nil || port == 0 || u.Hostname() == "" {
		return location{}, errors.New("it needs a host, and a port from 1 to 65535")
	}
	l.authority = net.JoinHostPort(u.Hostname(), fmt.Sprint(port))
	l.nameNodes = []string{l.authority}
	return l, nil
}

// loadConf reads Hadoop's configuration, which a plain cluster can do without.
func loadConf() (hadoopconf.HadoopConf, error) {
	if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" {
		// The library would pass over a mistyped directory, and take another.
		if _, err := os.Stat(dir); err != nil { //nolint:gosec // the operator's own setting
			return nil, fmt.Errorf("HADOOP_CONF_DIR: %w", err)
		}
	}
	conf, err := hadoopconf.LoadFromEnvironment()
	if err != nil {
		return nil, fmt.Errorf("reading Hadoop's configuration: %w", err)
	}
	for name, value := range conf {
		conf[name] = strings.TrimSpace(value)
	}
	return conf, nil
}

// clientOptions returns the options that all connections share.
func clientOptions(conf hadoopconf.HadoopConf) (hdfs.ClientOptions, error) {
	options := hdfs.ClientOptionsFromConf(conf)
	if options.User = os.Getenv("HADOOP_USER_NAME"); options.User == "" && options.KerberosClient == nil {
		me, err := user.Current()
		if err != nil {
			return options, fmt.Errorf("set HADOOP_USER_NAME, since this process's user has no name: %w", err)
		}
		options.User = me.Username
	}
	return options, nil
}
