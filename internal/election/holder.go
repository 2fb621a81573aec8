package election

import (
	"net"
	"regexp"
	"strings"

	"github.com/google/uuid"
)

var (
	// GKE's hidden hosts also use a few hex digits.
	gkeIdentity = regexp.MustCompile(`^(gke-[0-9a-f]{20}-[0-9a-z-]+)_[0-9a-f]{4,8}$`)
	// Cilium adds ten random characters to the host name.
	ciliumIdentity = regexp.MustCompile(`^(.+)-[0-9A-Za-z]{10}$`)
	// The CSI provisioner puts its start time and a random number before the driver, which also names the lock.
	provisionerIdentity = regexp.MustCompile(`^\d{13}-\d{1,5}-(.+)$`)
)

const uuidSuffixLength = 37

// holderOf returns an identity without the part that changes when its process restarts.
func holderOf(identity, lockName string) string {
	if cut := len(identity) - uuidSuffixLength; cut > 0 && identity[cut] == '_' && uuid.Validate(identity[cut+1:]) == nil {
		return identity[:cut]
	}
	if name, suffix, _ := strings.Cut(identity, "_"); name != "" && suffix != "" && net.ParseIP(strings.Trim(suffix, "[]")) != nil {
		return name // a pod's address, as Knative's autoscaler adds
	}
	// This runs at every renewal, so a cheap test picks the one pattern that could match.
	var pattern *regexp.Regexp
	switch {
	case lockName == "cilium-operator-resource-lock":
		pattern = ciliumIdentity
	case strings.HasPrefix(identity, "gke-"):
		pattern = gkeIdentity
	case strings.Contains(identity, "-"+strings.ReplaceAll(lockName, ".", "-")):
		pattern = provisionerIdentity
	default:
		return identity
	}
	if m := pattern.FindStringSubmatch(identity); m != nil {
		return m[1]
	}
	return identity
}
