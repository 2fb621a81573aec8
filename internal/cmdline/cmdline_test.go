package cmdline

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func etcdCommand(argv ...string) (Command, bool) {
	pod := &corev1.Pod{Status: corev1.PodStatus{PodIP: "192.0.2.7"}}
	return FromContainer(pod, &corev1.Container{Command: argv, Env: []corev1.EnvVar{
		{Name: "PORT", Value: "2391"},
		{Name: "IP", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.podIP"}}},
		{Name: "BOTH", Value: "$(IP):$(PORT)"},
		{Name: "HIDDEN", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{}}},
		{Name: "ETCD_DATA_DIR", Value: "from-env"},
	}}, "etcd")
}

var spellings = map[string]struct {
	argv []string
	want string
}{
	"joined":                {[]string{"etcd", "--data-dir=a"}, "a"},
	"apart":                 {[]string{"/usr/bin/etcd", "--data-dir", "a"}, "a"},
	"one dash":              {[]string{"etcd", "-data-dir", "a"}, "a"},
	"underscores":           {[]string{"etcd", "--data_dir=a_b"}, "a_b"},
	"last wins":             {[]string{"etcd", "--data-dir=a", "--data-dir", "b"}, "b"},
	"after --":              {[]string{"etcd", "--data-dir=a", "--", "--data-dir=b"}, "a"},
	"variable":              {[]string{"etcd"}, "from-env"},
	"entry point":           {[]string{"--data-dir=a"}, "a"},
	"references":            {[]string{"etcd", "--data-dir=$(BOTH)"}, "192.0.2.7:2391"},
	"escaped reference":     {[]string{"etcd", "--data-dir=$$(PORT)$(NONE)"}, "$(PORT)$(NONE)"},
	"secret":                {[]string{"etcd", "--data-dir=$(HIDDEN)"}, Unknown},
	"go-runner":             {[]string{"/go-runner", "--data-dir=runner", "--log-file=/var/log/etcd", "/bin/etcd", "--name=x"}, "from-env"},
	"env":                   {[]string{"env", "ETCD_DATA_DIR=/var/lib/etcd", "etcd"}, "/var/lib/etcd"},
	"shell in a wrapper":    {[]string{"tini", "--", "sh", "-c", "etcd --data-dir=a"}, "a"},
	"shell options":         {[]string{"/bin/bash", "-euxo", "pipefail", "-c", "exec etcd --data-dir=a >log 2>&1"}, "a"},
	"joined shell options":  {[]string{"sh", "-ec", "etcd --data-dir 'a b' | tee log"}, "a b"},
	"continuation":          {[]string{"sh", "-c", "# it's a comment --data-dir=no\nexec nice -n -19 etcd \\\n --data-dir=\"${IP}\":$PORT"}, "192.0.2.7:2391"},
	"other commands":        {[]string{"sh", "-c", "mkdir /var/lib/etcd; etcd --version; tool --data-dir=no; etcd --name=x --data-dir=a; echo etcd --data-dir=no --b --c"}, "a"},
	"assignment":            {[]string{"sh", "-c", `D=a; A="--name x"; A+=" --data-dir $D"; exec etcd $A`}, "a"},
	"export":                {[]string{"sh", "-c", "export ETCD_DATA_DIR=a\nexec etcd"}, "a"},
	"default":               {[]string{"sh", "-c", "etcd --data-dir=${NONE:-a}${PORT:-b}"}, "a2391"},
	"parameters":            {[]string{"sh", "-c", `exec etcd "$@"`, "--", "--data-dir=a"}, "a"},
	"substitution":          {[]string{"sh", "-c", "etcd --data-dir=$(cat /x)"}, Unknown},
	"program in a variable": {[]string{"sh", "-c", "exec $BIN --data-dir=a"}, "a"},
	"shell in a shell":      {[]string{"sh", "-c", `exec bash -c "etcd --data-dir=a"`}, "a"},
}

func TestSpellings(t *testing.T) {
	for name, c := range spellings {
		if command, _ := etcdCommand(c.argv...); command.Etcd("data-dir") != c.want {
			t.Errorf("%s: got %q, want %q", name, command.Etcd("data-dir"), c.want)
		}
	}
}

func TestSwitchTakesAValueOnlyAfterEquals(t *testing.T) {
	for flags, want := range map[string][2]bool{
		"": {false, false}, "--on": {true, true}, "--on false": {true, true}, "--on=false": {false, true},
		"--on=0 --on": {true, true}, "--on=$(X)": {false, false}, "--on-top": {false, false},
	} {
		if value, set := (Command{Args: strings.Fields(flags)}).Bool("on"); [2]bool{value, set} != want {
			t.Errorf("%q: got %v, %v", flags, value, set)
		}
	}
}

func TestListsAddUp(t *testing.T) {
	if got := (Command{Args: []string{"--l=a,b", "--l", "c"}}).List("l"); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %q", got)
	}
}

func checkBounded(t *testing.T, script string) {
	command, _ := etcdCommand("sh", "-c", script)
	if size := len(strings.Join(command.Args, "")); size > 20*maxBytes+3*len(script) {
		t.Errorf("%d bytes of arguments from %.80q", size, script)
	}
	for name := range command.Env {
		if !strings.HasPrefix(name, "ETCD_") {
			t.Errorf("kept variable %s", name)
		}
	}
}

func TestSeededScripts(t *testing.T) {
	checkBounded(t, "a=xxxxxxxx;"+strings.Repeat("a=$a$a;", 200)+"etcd"+strings.Repeat(" $a", 2000))
	checkBounded(t, strings.Repeat("(", 30000))
	pieces := []string{"etcd", "exec ", "sh -c ", "--a", "=", " ", "\n", ";", "'", `"`, `\`, "$", "${", "}", "$(", ")", "@", "1", ":-", "X", "export ", "|", "<<", "[", "]"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var script strings.Builder
		for range random.IntN(14) {
			script.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkBounded(t, script.String())
	}
}

func FuzzScript(f *testing.F) {
	for _, c := range spellings {
		f.Add(c.argv[len(c.argv)-1])
	}
	f.Fuzz(checkBounded)
}
