package hdfsgateway

import "hyraxtube/internal/storage/hdfs"

// situation is what is known of one key: in HDFS, in the catalog and on its phone.
type situation struct {
	exists bool
	// phoneOnly means that the gateway made the file, and it is not a server copy.
	phoneOnly bool
	// sound means that the file is closed, and is the phone's content as it now is.
	sound bool
	// spurned means that the NameNode has told the phone to forget a block of it.
	spurned     bool
	replication int
	servers     int // the fewest that have any one block
	policy      policy

	isItem   bool // a live one, as opposed to a log or an item that is gone
	open     bool // as isOpen says
	onServer bool // as the catalog says
}

// policy is where a file's storage policy comes from, if that is HOT.
type policy int

const (
	otherPolicy policy = iota
	hotByDefault
	hotByName
)

// step is what to do about a key.
type step int

const (
	leave     step = iota // the file stays, without a replica on the phone
	attach                // the phone is one of the file's replicas
	publish               // make a phone-only file, in place of any that is there
	adopt                 // Hadoop has copied a phone-only file: it is now the server copy
	remove                // delete the file
	removeAsk             // the same, and the hub makes the copy that Hadoop could not
)

// whileHeld decides for content that a phone has to show. Unsettled means that
// the file is about to change, and nobody will say when.
func whileHeld(s situation) (next step, unsettled bool) {
	switch {
	case !s.exists, !s.isItem && (!s.sound || s.spurned):
		return publish, false
	case !s.isItem:
		return attach, false
	case s.phoneOnly && s.sound && s.servers > 0:
		return adopt, false
	case s.phoneOnly && (!s.sound || s.spurned):
		return publish, false
	case s.phoneOnly:
		return attach, s.replication > 1
	case !s.onServer: // the hub is about to record this copy, or to remove it
		return leave, true
	case !s.sound || s.spurned:
		return leave, false
	case s.policy == hotByName: // it began on the phone, which its replication counts
		return attach, false
	case s.policy == otherPolicy: // the NameNode might keep the phone's replica, and delete a server's
		return leave, false
	case s.servers < hdfs.MinReplicas: // the NameNode would count the phone, and make no other
		return leave, true
	}
	return attach, false
}

// onParting decides for a key that no phone has to show any longer.
func onParting(s situation) step {
	asked := s.isItem && s.replication > 1
	switch {
	case !s.exists || !s.phoneOnly:
		return leave
	case s.isItem && s.sound && s.servers > 0 && (s.open || s.onServer):
		return adopt
	case asked && s.onServer: // half adopted, and its servers have yet to report
		return leave
	case asked && s.open:
		return removeAsk
	}
	return remove
}
