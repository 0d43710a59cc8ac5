package hdfsgateway

import (
	"context"
	"errors"
)

// The calls that the gateway makes as a DataNode.

// member is a DataNode as one NameNode has accepted it.
type member struct {
	nn           *nameNode
	at           int32  // which NameNode
	registration []byte // as that returned it
	pool         string
	storage      nodeStorage

	seenAt      string // the address that the NameNode took for the node's
	blockTokens bool
}

type nodeStorage struct {
	ID   string `pb:"1"`
	Type uint64 `pb:"3"`
}

type versionAnswer struct {
	Info struct {
		Pool     string `pb:"3"`
		Storage  []byte `pb:"4"`
		Software string `pb:"5"`
		State    uint64 `pb:"7"` // 0 if it is active
	} `pb:"1"`
}

func (a *versionAnswer) standby() bool { return a.Info.State != 0 }

type blockKeys struct {
	Enabled  bool   `pb:"1"`
	Interval uint64 `pb:"2"`
	Lifetime uint64 `pb:"3"`
	Current  struct {
		ID     uint64 `pb:"1"`
		Expiry uint64 `pb:"2"`
	} `pb:"4"`
}

type registration struct {
	ID       nodeID    `pb:"1"`
	Storage  []byte    `pb:"2"`
	Keys     blockKeys `pb:"3"`
	Software string    `pb:"4"`
}

// register makes a node a member, with the NameNode's own version and cluster.
func (nn *nameNode) register(ctx context.Context, id nodeID) (*member, error) {
	var version versionAnswer
	if err := nn.call(ctx, nn.asDataNode, "versionRequest", none{}, &version); err != nil {
		return nil, err
	}
	m := &member{nn: nn, at: nn.active.Load(), pool: version.Info.Pool, storage: nodeStorage{"DS-" + id.UUID, ssd}}
	var answer struct {
		Registration []byte `pb:"1"`
	}
	err := nn.call(ctx, nn.asDataNode, "registerDatanode", struct {
		Registration registration `pb:"1"`
	}{registration{ID: id, Storage: version.Info.Storage, Software: version.Info.Software}}, &answer)
	var accepted registration
	if err := errors.Join(err, decode(answer.Registration, &accepted)); err != nil {
		return nil, err
	}
	m.registration, m.seenAt, m.blockTokens = answer.Registration, accepted.ID.IP, accepted.Keys.Enabled
	return m, nil
}

// command is an order from the NameNode.
type command struct {
	Type   uint64 `pb:"1"`
	Blocks struct {
		Action  uint64  `pb:"1"`
		Blocks  []block `pb:"3"`
		Targets []struct {
			Nodes []nodeInfo `pb:"1"`
		} `pb:"4"`
		StorageIDs []struct {
			IDs []string `pb:"1"`
		} `pb:"5"`
		StorageTypes []struct {
			Types []uint64 `pb:"1"`
		} `pb:"6"`
	} `pb:"3"`
	Recovery struct {
		Blocks []struct {
			Located locatedBlock `pb:"2"`
		} `pb:"1"`
	} `pb:"4"`
}

// The types of command that a phone heeds, and the actions of the first.
const (
	blockCommand, recoveryCommand, registerCommand = 1, 2, 5
	transferAction, invalidateAction               = 1, 2
)

type heartbeatAnswer struct {
	Commands []command `pb:"1"`
	HA       struct {
		State uint64 `pb:"1"`
	} `pb:"2"`
}

func (a *heartbeatAnswer) standby() bool { return a.HA.State != 0 }

// heartbeat claims no capacity but room, so phones add nothing to the cluster's figures.
func (m *member) heartbeat(ctx context.Context, room, transfers uint64) ([]command, error) {
	type report struct {
		ID        string      `pb:"1"`
		Capacity  uint64      `pb:"3"`
		Remaining uint64      `pb:"5"`
		Storage   nodeStorage `pb:"7"`
	}
	var answer heartbeatAnswer
	err := m.nn.call(ctx, m.nn.asDataNode, "sendHeartbeat", struct {
		Registration []byte `pb:"1"`
		Report       report `pb:"2"`
		Transfers    uint64 `pb:"3"`
	}{m.registration, report{m.storage.ID, room, room, m.storage}, transfers}, &answer)
	return answer.Commands, err
}

// reportEmpty is the full report that a NameNode awaits from each new member.
// The blocks follow as changes, so there is only one way to report one.
func (m *member) reportEmpty(ctx context.Context) error {
	type report struct {
		Storage nodeStorage `pb:"1"`
	}
	type part struct {
		Parts uint64 `pb:"1"`
		Index uint64 `pb:"2"`
		ID    uint64 `pb:"3"`
	}
	return m.nn.call(ctx, m.nn.asDataNode, "blockReport", struct {
		Registration []byte `pb:"1"`
		Pool         string `pb:"2"`
		Report       report `pb:"3"`
		Part         part   `pb:"4"`
	}{m.registration, m.pool, report{m.storage}, part{Parts: 1, ID: 1}}, &none{})
}

// What can have become of a block.
const received, deleted = 2, 3

func (m *member) report(ctx context.Context, status uint64, blocks []block) error {
	if len(blocks) == 0 {
		return nil
	}
	type change struct {
		Block  block  `pb:"1"`
		Status uint64 `pb:"3"`
	}
	type report struct {
		ID      string      `pb:"1"`
		Changes []change    `pb:"2"`
		Storage nodeStorage `pb:"3"`
	}
	r := report{ID: m.storage.ID, Storage: m.storage}
	for _, b := range blocks {
		r.Changes = append(r.Changes, change{b, status})
	}
	return m.nn.call(ctx, m.nn.asDataNode, "blockReceivedAndDeleted", struct {
		Registration []byte `pb:"1"`
		Pool         string `pb:"2"`
		Report       report `pb:"3"`
	}{m.registration, m.pool, r}, &none{})
}

// resign takes the node out of the topology at once, as the failure of its last disk would.
func (m *member) resign(ctx context.Context) error {
	const fatalDiskError = 3
	return m.nn.call(ctx, m.nn.asDataNode, "errorReport", struct {
		Registration []byte `pb:"1"`
		Code         uint64 `pb:"2"`
		Message      string `pb:"3"`
	}{m.registration, fatalDiskError, "not a fault: a phone has left the event"}, &none{})
}
