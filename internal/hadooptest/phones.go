package hadooptest

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os/user"
	"strings"
)

// PhoneIP is the address that every cluster maps to /phone-rack.
const PhoneIP = "127.0.0.2"

// Replicas counts the holders of a block, by rack.
type Replicas struct{ Phones, Servers int }

// Replicas returns who holds each block of a file, or nil if the NameNode knows
// none or does not answer. It starts no JVM, so a test can poll it.
func (c *Cluster) Replicas(path string) (blocks []Replicas) {
	me, err := user.Current()
	if err != nil {
		return nil
	}
	var answer struct {
		BlockLocations struct {
			BlockLocation []struct{ TopologyPaths []string }
		}
	}
	query := url.Values{"op": {"GETFILEBLOCKLOCATIONS"}, "user.name": {me.Username}}
	getJSON(c.WebHDFS()+path+"?"+query.Encode(), &answer)
	for _, b := range answer.BlockLocations.BlockLocation {
		racks := strings.Join(b.TopologyPaths, " ")
		blocks = append(blocks, Replicas{strings.Count(racks, "/phone-rack/"), strings.Count(racks, "/server-rack/")})
	}
	return blocks
}

// Phones returns the addresses of the phones that the first NameNode takes to be alive.
func (c *Cluster) Phones() (addresses []string) {
	var answer struct{ Beans []struct{ LiveNodes string } }
	getJSON("http://"+loopback(c.port+1)+"/jmx?get=Hadoop:service=NameNode,name=NameNodeInfo::LiveNodes", &answer)
	for _, bean := range answer.Beans {
		var nodes map[string]struct{ XferAddr, UUID string }
		_ = json.Unmarshal([]byte(bean.LiveNodes), &nodes)
		for _, n := range nodes {
			if strings.HasPrefix(n.XferAddr, PhoneIP+":") && !strings.HasSuffix(n.UUID, "vacancy") {
				addresses = append(addresses, n.XferAddr)
			}
		}
	}
	return addresses
}

// getJSON leaves answer as it is after any failure.
func getJSON(url string, answer any) {
	resp, err := http.Get(url) //nolint:gosec // the test's own cluster
	if err != nil {
		return
	}
	defer resp.Body.Close()
	_ = json.NewDecoder(resp.Body).Decode(answer)
}
