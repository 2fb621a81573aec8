package workloads

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

var (
	// leadingName ends where an identity's separator begins, such as _ or @.
	leadingName = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?`)
	uuid        = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// generatedPrefix is a pod's name before a fixed suffix. Kubernetes draws random parts from an alphabet with no vowels.
	generatedPrefix = regexp.MustCompile(`^(.+?-[b-df-hj-np-tv-xz24-9]{6,10}-[b-df-hj-np-tv-xz24-9]{5})(-|$)`)
	otherPrefix     = regexp.MustCompile(`^(.+-([b-df-hj-np-tv-xz24-9]{5}|\d{1,3}))-[a-z]`)

	randomPart    = regexp.MustCompile(`^[b-df-hj-np-tv-xz24-9]{0,10}$`)
	deploymentPod = regexp.MustCompile(`^(.+)-[a-z0-9]{5,10}-[a-z0-9]{5}$`)
	ordinalPod    = regexp.MustCompile(`^(.+)-\d+$`)
	randomPod     = regexp.MustCompile(`^(.+)-[a-z0-9]{5}$`)
)

// podNames returns the names of the pods that a holder could be, the likeliest first.
func podNames(holder string) (names []string) {
	name := leadingName.FindString(holder[strings.LastIndex(holder, "/")+1:])
	if name == "" || uuid.MatchString(name) {
		return nil
	}
	host, _, _ := strings.Cut(name, ".")
	bare, _, _ := strings.Cut(name, "-external-") // cert-manager's suffix
	guesses := []string{name, bare}
	for _, prefix := range []*regexp.Regexp{generatedPrefix, otherPrefix} {
		if match := prefix.FindStringSubmatch(name); match != nil {
			guesses = append(guesses, match[1])
			break
		}
	}
	// A host name such as cp1.example.com must not be taken for a pod that is called cp1.
	if strings.Contains(name, ".svc") || generatedPrefix.MatchString(host) {
		guesses = append(guesses, host)
	}
	for _, guess := range guesses {
		if !slices.Contains(names, guess) {
			names = append(names, guess)
		}
	}
	return names
}

// ownersByName returns the workloads that could have made a pod of this name.
func ownersByName(pod string) (owners []owner) {
	for _, kind := range []struct {
		pattern  *regexp.Regexp
		resource kube.Resource
	}{{deploymentPod, kube.Deployments}, {ordinalPod, kube.StatefulSets}, {randomPod, kube.DaemonSets}, {randomPod, kube.Jobs}} {
		if match := kind.pattern.FindStringSubmatch(pod); match != nil {
			owners = append(owners, owner{kind.resource, match[1]})
		}
	}
	return owners
}

// replicaSetOf returns the ReplicaSet of a name that has the very shape of a Deployment's pod.
func replicaSetOf(pod string) (name string, ok bool) {
	if match := generatedPrefix.FindStringSubmatch(pod); match == nil || match[1] != pod {
		return "", false
	}
	return withoutLastPart(pod), true
}

// cutPrefix returns what is left of a ReplicaSet's name and its dash in a pod's name that Kubernetes has cut to length.
func cutPrefix(pod string) (prefix string, cut bool) {
	const maxName, random = 63, 5
	if len(pod) != maxName || !randomPart.MatchString(pod[maxName-random:]) || pod[maxName-random-1] == '-' && deploymentPod.MatchString(pod) {
		return "", false
	}
	return pod[:maxName-random], true
}

// couldMake reports whether a Deployment's pods could have the cut prefix.
func couldMake(deployment, prefix string) bool {
	hash, isWhole := strings.CutPrefix(prefix, deployment+"-")
	return strings.HasPrefix(deployment, prefix) || (isWhole && randomPart.MatchString(hash))
}

func isName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }

func withoutLastPart(name string) string { return name[:max(0, strings.LastIndex(name, "-"))] }
