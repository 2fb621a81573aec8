package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestUnderThePluginsFileNameItIsAKubectlCommand(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	plugin := filepath.Join(l.Dir, "kubectl-control_plane")
	lab.Must(t, os.Symlink(lab.Binary(t), plugin))
	overview := []string{"usage: kubectl control-plane ", "kubectl control-plane can-stop cp2", `"kubectl control-plane <command> --help"`}

	for name, c := range map[string]struct {
		args []string
		code int
		want []string
	}{
		"no command":       {nil, 0, overview},
		"help":             {[]string{"--help"}, 0, overview},
		"only a flag":      {[]string{"--kubeconfig=" + unreachableAPI(l)}, 0, overview},
		"a command's help": {[]string{"wait", "--help"}, 0, []string{"usage: kubectl control-plane wait", "--not-on"}},
		"a server":         {[]string{"relay"}, 2, []string{"kubectl control-plane: ", "--help"}},
		"no cluster":       {[]string{"status"}, 2, []string{"kubectl control-plane: ", "--kubeconfig"}},
	} {
		t.Run(name, func(t *testing.T) {
			process := l.For(t).Start(lab.Command{Path: plugin, Args: c.args})
			if code := process.Wait(); code != c.code {
				t.Errorf("got exit code %d, want %d", code, c.code)
			}
			output := process.Log()
			mustMention(t, output, c.want...)
			for _, word := range []string{"usage: control-plane-exporter", "control-plane-exporter:", "\nserve\n", "\nrelay\n", "localhost:10290", "--web.", "--log."} {
				if strings.Contains(output, word) {
					t.Errorf("%q makes no sense in the plugin:\n%s", word, output)
				}
			}
		})
	}
}
