package hdfsgateway

import (
	"context"
	"slices"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorarchive"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/hdfs"
)

// shown is a phone's memory of the file at one key. It is never stored: the key
// says what a file's blocks hold, so a hub that restarts asks the NameNode.
type shown struct {
	inode     uint64
	phoneOnly bool
	text      *sensorarchive.Text // what the file was made from, if it is a log
	blocks    []block             // if the phone is one of its replicas
	spurned   bool
}

// settle makes HDFS agree with the catalog and the phone about one key.
func (p *phone) settle(ctx context.Context, key string) (unsettled bool, err error) {
	var it media.Item
	var open bool
	c := p.text(key)
	if storage.IsOriginal(key) {
		if it, open, err = p.item(ctx, key); err != nil {
			return false, err
		}
		if open && it.HeldBy(p.id) {
			c = &content{key: key, size: it.Size}
		}
	}
	if c == nil || p.gone() {
		return false, p.part(ctx, key)
	}
	if p.shown[key] == nil {
		if !p.claim(key, p) {
			return false, nil
		}
		p.shown[key] = &shown{}
	}
	return p.show(ctx, c, it)
}

func (p *phone) show(ctx context.Context, c *content, it media.Item) (unsettled bool, err error) {
	known := p.shown[c.key]
	f, err := p.nn.locate(ctx, p.path(c.key))
	if err != nil {
		return false, err
	}
	if f == nil || f.Inode != known.inode {
		if err := p.disown(ctx, known); err != nil {
			return false, err
		}
	}
	known.spurned = known.spurned || !p.node.blocks.holds(known.blocks)
	s := p.situation(f, known, it, true)
	if c.text != nil {
		s.sound = s.phoneOnly && isWhole(f, c.size) && known.text == c.text
	}

	next, unsettled := whileHeld(s)
	switch next {
	case publish:
		if s.exists && s.isItem {
			err = p.nn.remove(ctx, byInode(f.Inode))
		}
		if err == nil {
			err = p.publish(ctx, c, known)
		}
		return false, err
	case adopt:
		if err := p.adopt(ctx, it.ID, f.Inode); err != nil {
			return false, err
		}
		s.phoneOnly = false
	case attach:
		if s.phoneOnly && f.Modified != hdfs.PhoneOnlyTime {
			if err := p.nn.setModified(ctx, f.Inode, hdfs.PhoneOnlyTime); err != nil {
				return false, err
			}
		}
	}
	known.inode, known.phoneOnly = f.Inode, s.phoneOnly
	if next == leave || s.spurned {
		p.detach(ctx, known)
	} else if known.blocks == nil {
		known.blocks = blocksOf(f)
		if err = p.node.hold(ctx, c, 0, known.blocks...); err != nil {
			p.detach(ctx, known)
		}
	}
	return unsettled, err
}

func (p *phone) detach(ctx context.Context, known *shown) {
	p.node.drop(ctx, known.blocks)
	known.blocks = nil
}

// disown forgets a file that is no longer at its key. If it was moved, as to the
// trash, it is removed there, unless servers have all its blocks.
func (p *phone) disown(ctx context.Context, known *shown) error {
	if known.phoneOnly {
		f, err := p.nn.locate(ctx, byInode(known.inode))
		if err == nil && f != nil && f.Modified == hdfs.PhoneOnlyTime && p.fewestServers(f) == 0 {
			err = p.nn.remove(ctx, byInode(f.Inode))
		}
		if err != nil {
			return err
		}
	}
	p.detach(ctx, known)
	*known = shown{}
	return nil
}

// part stops showing a key. The file goes before the blocks, so none is ever missing.
func (p *phone) part(ctx context.Context, key string) error {
	known := p.shown[key]
	if known == nil {
		return nil
	}
	inode, err := p.withdraw(ctx, key, known)
	if err != nil {
		return err
	}
	known.phoneOnly = known.phoneOnly && known.inode != inode
	if err := p.disown(ctx, known); err != nil {
		return err
	}
	delete(p.shown, key)
	p.release(key, p)
	return nil
}

// situation describes f, which may be nil.
func (g *Gateway) situation(f *fileStatus, known *shown, it media.Item, open bool) situation {
	s := situation{isItem: it.State == media.Live, open: open, onServer: it.OnServer}
	if f == nil {
		return s
	}
	s.exists, s.spurned, s.replication, s.servers = true, known.spurned, int(f.Replication), g.fewestServers(f)
	if f.Policy == hotPolicy {
		s.policy = hotByName
	} else if f.Policy == 0 && g.hotByDefault.Load() {
		s.policy = hotByDefault
	}
	// Whoever touches a file, or appends to it, gives it a new time. The phone may
	// remember it, and after a crash it still has a shape that no server copy has.
	marked := f.Modified == hdfs.PhoneOnlyTime
	remembered := known.phoneOnly && known.inode == f.Inode
	bare := s.policy == hotByName && s.replication == 1 && s.servers == 0 && !it.Damaged
	s.phoneOnly = marked || !it.OnServer && (remembered || bare)
	s.sound = isWhole(f, it.Size) && (marked || !s.phoneOnly || slices.Equal(blocksOf(f), known.blocks))
	return s
}

// fewestServers returns how many servers have the block of which there are the fewest.
func (g *Gateway) fewestServers(f *fileStatus) (fewest int) {
	for i, b := range f.Located.Blocks {
		if servers := len(g.serversOf(b)); i == 0 || servers < fewest {
			fewest = servers
		}
	}
	return fewest
}

func blocksOf(f *fileStatus) (blocks []block) {
	for _, b := range f.Located.Blocks {
		blocks = append(blocks, b.Block.block())
	}
	return blocks
}

func (g *Gateway) serversOf(b locatedBlock) []nodeInfo {
	return slices.DeleteFunc(slices.Clone(b.Nodes), func(n nodeInfo) bool { return !g.isServer(n) })
}

func isWhole(f *fileStatus, size int64) bool {
	return f.Type != folderType && !f.Located.Open && int64(f.Size) == size
}
