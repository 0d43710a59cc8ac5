// Package hadoop_test runs the real programs against a real Hadoop cluster.
package hadoop_test

import (
	"testing"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hadooptest"
)

func TestMain(m *testing.M) {
	defer programs.Build()()
	hadooptest.Main(m)
}
