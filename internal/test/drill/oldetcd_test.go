//go:build versions

package drill

import (
	"os"
	"testing"
)

// Only conda-forge has a build of etcd 3.4 that needs no root to install.
func TestOldEtcd(t *testing.T) {
	path := os.Getenv("OLD_ETCD")
	if path == "" {
		t.Fatal("OLD_ETCD is not set: run `make test-old-etcd`")
	}
	testEtcd(t, path)
}
