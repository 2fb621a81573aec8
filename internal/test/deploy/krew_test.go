package deploy

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestKrewManifestNamesEachArchiveAndItsChecksum(t *testing.T) {
	t.Parallel()
	dist := t.TempDir()
	var want []string
	for _, p := range []struct{ os, arch string }{{"linux", "amd64"}, {"darwin", "arm64"}} {
		archive := "control-plane-exporter-1.2.3." + p.os + "-" + p.arch + ".tar.gz"
		lab.Replace(t, filepath.Join(dist, archive), p.os)
		want = append(want, fmt.Sprintf("%s %s https://example.com/download/%s %x", p.os, p.arch, archive, sha256.Sum256([]byte(p.os))))
	}
	script := exec.CommandContext(t.Context(), filepath.Join(lab.Root(t), "deploy/krew.sh"), "linux/amd64", "darwin/arm64")
	script.Dir = dist
	script.Env = append(os.Environ(), "VERSION=1.2.3", "HOMEPAGE=https://example.com", "DOWNLOAD_URL=https://example.com/download/")
	output, err := script.Output()
	lab.Must(t, err)

	var manifest struct {
		Spec struct {
			Version   string
			Platforms []struct {
				Selector    struct{ MatchLabels struct{ OS, Arch string } }
				URI, SHA256 string
			}
		}
	}
	lab.Must(t, yaml.Unmarshal(output, &manifest))
	var got []string
	for _, p := range manifest.Spec.Platforms {
		got = append(got, fmt.Sprintf("%s %s %s %s", p.Selector.MatchLabels.OS, p.Selector.MatchLabels.Arch, p.URI, p.SHA256))
	}
	equal(t, "the version", manifest.Spec.Version, "v1.2.3")
	equal(t, "the platforms", got, want)
}
