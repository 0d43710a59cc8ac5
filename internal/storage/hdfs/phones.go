package hdfs

import (
	"io/fs"
	"maps"
	"slices"
)

// With a gateway, HDFS also has files whose blocks are on phones, under the same
// keys. They are no part of the server rack.
const (
	// PhoneOnlyTime is the modification time, in Unix milliseconds, of a file that
	// is not a server copy. A rack neither lists nor opens one, though Put replaces
	// it and Remove removes it. Unlike a mode or a storage policy, a time is left
	// alone by the commands that operators run on whole folders.
	PhoneOnlyTime = 0
	// ClientName is how a rack signs its reads. A phone refuses them, so what a
	// rack reads is always on a server.
	ClientName = "hyraxtube-server-rack"
)

func onPhoneOnly(info fs.FileInfo) bool { return info.ModTime().UnixMilli() == PhoneOnlyTime }

// Cluster is what another client needs in order to work in a rack's folder.
type Cluster struct {
	NameNodes []string
	Root      string
	User      string
	Kerberos  bool
	// Settings are those in HADOOP_CONF_DIR, which may not be the NameNode's own.
	Settings map[string]string
}

// Cluster describes where the rack is.
func (r *Rack) Cluster() Cluster {
	return Cluster{
		NameNodes: slices.Clone(r.location.nameNodes), Root: r.location.root,
		User: r.options.User, Kerberos: r.kerberos != nil, Settings: maps.Clone(r.conf),
	}
}
