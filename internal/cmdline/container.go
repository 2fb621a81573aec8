package cmdline

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// maxBytes bounds a script and each value. Any kubelet can write a pod, and a value can double with each line.
const maxBytes = 64 << 10

// FromContainer returns the command of the named program, and whether the
// container names it at all. If not, as when the image's entry point is the
// program, the command holds the container's own arguments.
func FromContainer(pod *corev1.Pod, container *corev1.Container, programs ...string) (Command, bool) {
	env := map[string]string{}
	for _, v := range container.Env {
		env[v.Name] = expand(v.Value, env)
		if v.ValueFrom != nil {
			env[v.Name] = fieldValue(pod, v.ValueFrom.FieldRef)
		}
	}
	argv := slices.Concat(container.Command, container.Args)
	for i, arg := range argv {
		argv[i] = expand(arg, env)
	}
	s := search{programs: programs}
	s.consider(argv, env, 0)
	return s.best, s.named
}

var reference = regexp.MustCompile(`\$\$|\$\([A-Za-z_][A-Za-z0-9_.-]*\)`)

// expand replaces $(NAME) as the kubelet does: an unknown name stays, and $$ is $.
func expand(s string, env map[string]string) string {
	room := maxBytes
	return reference.ReplaceAllStringFunc(s, func(match string) string {
		if match == "$$" {
			return "$"
		}
		value, ok := env[match[2:len(match)-1]]
		if !ok {
			return match
		}
		if room -= len(value); room < 0 {
			return Unknown
		}
		return value
	})
}

func fieldValue(pod *corev1.Pod, field *corev1.ObjectFieldSelector) string {
	if field == nil {
		return Unknown
	}
	return cmp.Or(map[string]string{
		"metadata.name":      pod.Name,
		"metadata.namespace": pod.Namespace,
		"spec.nodeName":      pod.Spec.NodeName,
		"status.hostIP":      pod.Status.HostIP,
		"status.podIP":       pod.Status.PodIP,
	}[field.FieldPath], Unknown)
}

// search picks, among all that a container runs, the call that starts the program.
type search struct {
	programs []string
	best     Command
	named    bool
	rank     int
	spent    int // bytes expanded and variables copied so far
}

var (
	shells   = []string{"sh", "bash", "dash", "ash", "zsh"}
	printers = []string{"echo", "printf", "logger"}
	wrappers = []string{"exec", "env", "go-runner", "hyperkube", "nice", "ionice", "chrt", "taskset", "nohup", "setsid", "timeout", "tini", "dumb-init", "gosu", "chroot"}
)

// maxDepth bounds shells within shells.
const maxDepth = 4

func (s *search) consider(argv []string, env map[string]string, depth int) {
	if len(argv) == 0 || slices.Contains(printers, path.Base(argv[0])) {
		return
	}
	wrapped := slices.Contains(wrappers, path.Base(argv[0]))
	for i, arg := range argv {
		base, rest := path.Base(arg), argv[i+1:]
		// A path such as /var/lib/etcd is no call, unless it stands where a program can.
		callable := i == 0 || wrapped || (len(rest) > 0 && strings.HasPrefix(rest[0], "-"))
		name, value, assigns := strings.Cut(arg, "=")
		switch {
		case !callable || strings.HasPrefix(arg, "-"):
		case assigns:
			if wrapped && s.spend(len(env)) {
				env = maps.Clone(env)
				env[name] = value
			}
		case slices.Contains(shells, base) && depth < maxDepth:
			if script, params, ok := scriptOf(rest); ok {
				s.script(script, params, env, depth+1)
				return
			}
		case slices.Contains(s.programs, base):
			s.offer(rest, env, true)
			return
		}
	}
	if depth == 0 || argv[0] == "exec" {
		s.offer(argv, env, false)
	}
}

// offer keeps the call with the most arguments, so that `etcd --version` loses to the real start.
func (s *search) offer(args []string, env map[string]string, named bool) {
	if (s.named && !named) || (s.named == named && len(args) < s.rank) || !s.spend(len(env)) {
		return
	}
	s.best, s.named, s.rank = Command{Args: args, Env: maps.Clone(env)}, named, len(args)
	maps.DeleteFunc(s.best.Env, func(name, _ string) bool { return !strings.HasPrefix(name, "ETCD_") })
}

// spend reports whether the search can still afford some work.
func (s *search) spend(cost int) bool {
	s.spent += cost
	return s.spent < 16*maxBytes
}
