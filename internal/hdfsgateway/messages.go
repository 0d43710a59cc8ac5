package hdfsgateway

// The messages that several of Hadoop's protocols share. Those of one call
// alone are declared beside it.

type none struct{}

type nodeID struct {
	IP       string `pb:"1"`
	Host     string `pb:"2"`
	UUID     string `pb:"3"`
	Port     uint64 `pb:"4"`
	HTTPPort uint64 `pb:"5"`
	RPCPort  uint64 `pb:"6"`
}

type nodeInfo struct {
	ID   nodeID `pb:"1"`
	Rack string `pb:"8"`
}

type block struct {
	ID    uint64 `pb:"1"`
	Stamp uint64 `pb:"2"`
	Size  uint64 `pb:"3"`
}

// pooledBlock is a block as clients name it.
type pooledBlock struct {
	Pool  string `pb:"1"`
	ID    uint64 `pb:"2"`
	Stamp uint64 `pb:"3"`
	Size  uint64 `pb:"4"`
}

func (b pooledBlock) block() block { return block{b.ID, b.Stamp, b.Size} }

type locatedBlock struct {
	Block pooledBlock `pb:"1"`
	Nodes []nodeInfo  `pb:"3"`
}

type permission struct {
	Mode uint64 `pb:"1"`
}

// fileStatus is a file or a folder, and a file's blocks if those were asked for.
type fileStatus struct {
	Type        uint64 `pb:"1"`
	Name        string `pb:"2"`
	Size        uint64 `pb:"3"`
	Modified    uint64 `pb:"7"`
	Replication uint64 `pb:"10"`
	Located     struct {
		Blocks []locatedBlock `pb:"2"`
		Open   bool           `pb:"3"`
	} `pb:"12"`
	Inode  uint64 `pb:"13"`
	Policy uint64 `pb:"16"` // its own or a folder's above it, or else 0
}

const (
	folderType = 1 // of a fileStatus
	hotPolicy  = 7 // every new replica goes to a DISK
	ssd        = 2 // the type of storage that a phone claims
)
