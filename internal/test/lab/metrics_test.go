package lab

import (
	"strings"
	"testing"
)

func TestAMisspeltSelectorFails(t *testing.T) {
	samples, err := ParseMetrics("control_plane_has_leader{component=\"a\"} 1\nup{job=\"a\"} 1\n")
	Must(t, err)
	for selector, want := range map[string]string{
		`control_plane_has_leader{component="b"}`: "",
		`control_plane_leader{holder="b"}`:        "",
		`up{job="b"}`:                             "",
		`control_plane_has_leader{component="a"}`: "want no",
		`control_plane_has_laeder`:                "neither",
		`contol_plane_has_leader`:                 "neither",
		`control_plane_has_leader{compnent="a"}`:  "no label compnent",
		`control_plane_leader{node="a"}`:          "no label node",
		`up{jbo="a"}`:                             "no label jbo",
	} {
		if err := samples.Lacks(selector); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("Lacks(%s) gives %v, want %q", selector, err, want)
		}
	}
	if samples.Has(`control_plane_has_leader{compnent=""} 1`) == nil {
		t.Error("Has takes a misspelt label for an empty one")
	}
}
