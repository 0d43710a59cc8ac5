package probe

const clusterMagic = "\x1f\x43\xb6\x75"

// clustersLength measures a WebM recording, in ticks, from its first cluster
// and its last. A recorder may stop anywhere, so a cut block is no fault. It
// reports false if there is no whole block.
func clustersLength(clusters span) (float64, bool) {
	start := clusters.child(idCluster, idClusterTime).number()
	for at := range clusters.backward(clusterMagic) {
		if end, ok := clusterEnd(clusters.from(at).child(idCluster).span); ok {
			return float64(end - start), true
		}
	}
	return 0, false
}

// clusterEnd returns when a cluster's last whole block ends. It reports false
// if there is none, as when the cluster's id was a chance run of picture data.
func clusterEnd(cluster span) (end int64, ok bool) {
	const idChecksum = 0xbf
	var (
		base   int64
		dated  bool
		latest = map[int64]int64{} // by track: when its last block starts
		ends   = map[int64]int64{}
	)
	for el := range cluster.elements() {
		if el.cut || el.id == idCluster || !dated && el.id != idClusterTime && el.id != idChecksum {
			break
		}
		block, length := el.span, int64(0)
		switch el.id {
		case idClusterTime:
			base, dated = el.number(), el.size <= 8
			continue
		case idBlockGroup:
			block, length = el.child(idBlock).span, el.child(idBlockLength).number()
		case idSimpleBlock:
		default:
			continue
		}
		track, n := block.varint(0)
		at := base + int64(int16(block.uint(n, 2)))
		previous, seen := latest[track]
		if n == 0 || track > maxTracks || seen && at < previous {
			continue
		}
		if length == 0 && seen {
			length = at - previous // a block lasts as long as the one before it
		}
		latest[track], ends[track] = at, at+length
	}
	for _, t := range ends {
		end = max(end, t)
	}
	return end, len(ends) > 0
}
