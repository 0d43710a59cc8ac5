package hdfsgateway

import (
	"context"
	"errors"
	"path"
	"time"

	"hyraxtube/internal/storage/hdfs"
	"hyraxtube/internal/watch"
)

// draft is a file that is being made, out of sight in the staging folder.
type draft struct {
	nn           *nameNode
	name, writer string
	inode        uint64
	last         *pooledBlock
}

// draft begins a file, in place of any that an earlier try left.
func (nn *nameNode) draft(ctx context.Context, name string, replication uint64, policy string) (*draft, error) {
	const create, overwrite, notErasureCoded = 0x01, 0x02, 0x80
	d := &draft{nn: nn, name: name, writer: "hyraxtube-gateway-" + string(nn.clientID)}
	request := struct {
		Name        string     `pb:"1"`
		Mode        permission `pb:"2"`
		Writer      string     `pb:"3"`
		Flags       uint64     `pb:"4"`
		Parents     bool       `pb:"5"`
		Replication uint64     `pb:"6"`
		BlockSize   uint64     `pb:"7"`
		Policy      string     `pb:"11"`
	}{name, permission{uint64(hdfs.FileMode)}, d.writer, create | overwrite | notErasureCoded, false, replication, hdfs.BlockSize, policy}
	var answer struct {
		File fileStatus `pb:"1"`
	}
	err := nn.inFolder(ctx, path.Dir(name), func() error { return nn.call(ctx, nn.asClient, "create", request, &answer) })
	d.inode = answer.File.Inode
	return d, err
}

// addBlock has the NameNode choose the nodes of a next block.
func (d *draft) addBlock(ctx context.Context, size uint64, favoured []string, excluded []nodeInfo) (locatedBlock, error) {
	var answer struct {
		Added locatedBlock `pb:"1"`
	}
	err := awaitReports(ctx, func() (bool, error) {
		err := d.nn.call(ctx, d.nn.asClient, "addBlock", struct {
			Name     string       `pb:"1"`
			Writer   string       `pb:"2"`
			Previous *pooledBlock `pb:"3"`
			Excluded []nodeInfo   `pb:"4"`
			Inode    uint64       `pb:"5"`
			Favoured []string     `pb:"6"`
		}{d.name, d.writer, d.last, excluded, d.inode, favoured}, &answer)
		return !threw(err, "NotReplicatedYetException"), err
	})
	if answer.Added.Block.Size = size; err == nil {
		d.last = &answer.Added.Block
	}
	return answer.Added, err
}

// abandon takes back the last block, and with it the room that its nodes had set aside.
func (d *draft) abandon(ctx context.Context) error {
	last := d.last
	d.last = nil
	return d.nn.call(ctx, d.nn.asClient, "abandonBlock", struct {
		Block  *pooledBlock `pb:"1"`
		Name   string       `pb:"2"`
		Writer string       `pb:"3"`
		Inode  uint64       `pb:"4"`
	}{last, d.name, d.writer, d.inode}, &none{})
}

func (d *draft) complete(ctx context.Context) error {
	return awaitReports(ctx, func() (bool, error) {
		var answer struct {
			Done bool `pb:"1"`
		}
		err := d.nn.call(ctx, d.nn.asClient, "complete", struct {
			Name   string       `pb:"1"`
			Writer string       `pb:"2"`
			Last   *pooledBlock `pb:"3"`
			Inode  uint64       `pb:"4"`
		}{d.name, d.writer, d.last, d.inode}, &answer)
		return answer.Done || err != nil, err
	})
}

var errUnheard = errors.New("the NameNode does not count a block that a phone has reported")

// awaitReports repeats a call for a few seconds, since a NameNode acknowledges
// the report of a block before it has dealt with it.
func awaitReports(ctx context.Context, try func() (done bool, err error)) error {
	for pause := time.Millisecond; pause < 3*time.Second; pause *= 2 {
		if done, err := try(); done {
			return err
		}
		if err := watch.Sleep(ctx, pause); err != nil {
			return err
		}
	}
	return errUnheard
}
