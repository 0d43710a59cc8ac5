// Package hadoop_test runs the real programs against a real Hadoop cluster.
package hadoop_test

import (
	"testing"

	"hyraxtube/e2e/programs"
)

// A cluster goes down by itself when this process ends.
func TestMain(m *testing.M) { programs.Main(m) }
