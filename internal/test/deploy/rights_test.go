package deploy

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// right is one verb on one thing, as a rule grants it or a request needs it.
// In a grant, an empty Namespace or Name means any.
type right struct {
	Account, Verb                    string
	Namespace, Group, Resource, Name string
	Path                             string
}

func (r right) allows(request right) bool {
	if r.Namespace == "" {
		request.Namespace = ""
	}
	if r.Name == "" {
		request.Name = ""
	}
	return r == request
}

// rights follows each binding to its role, and takes the rules apart.
func rights(objects []runtime.Object) map[right]bool {
	rules := map[[2]string][]rbacv1.PolicyRule{}
	for _, role := range all[*rbacv1.ClusterRole](objects) {
		rules[[2]string{"", role.Name}] = role.Rules
	}
	for _, role := range all[*rbacv1.Role](objects) {
		rules[[2]string{role.Namespace, role.Name}] = role.Rules
	}
	granted := map[right]bool{}
	bind := func(namespace, role string, subjects []rbacv1.Subject) {
		for _, subject := range subjects {
			for _, rule := range rules[[2]string{namespace, role}] {
				for _, verb := range rule.Verbs {
					grant(granted, right{Account: subject.Name, Verb: verb, Namespace: namespace}, rule)
				}
			}
		}
	}
	for _, binding := range all[*rbacv1.ClusterRoleBinding](objects) {
		bind("", binding.RoleRef.Name, binding.Subjects)
	}
	for _, binding := range all[*rbacv1.RoleBinding](objects) {
		bind(binding.Namespace, binding.RoleRef.Name, binding.Subjects)
	}
	return granted
}

func grant(granted map[right]bool, r right, rule rbacv1.PolicyRule) {
	for _, path := range rule.NonResourceURLs {
		granted[right{Account: r.Account, Verb: r.Verb, Path: path}] = true
	}
	names := rule.ResourceNames
	if len(names) == 0 {
		names = []string{""}
	}
	for _, r.Group = range rule.APIGroups {
		for _, r.Resource = range rule.Resources {
			for _, r.Name = range names {
				granted[r] = true
			}
		}
	}
}

// audited returns what the release's accounts have asked of the API, and whether it was ever forbidden.
func audited(t *testing.T, logFile string) map[right]bool {
	t.Helper()
	requests := map[right]bool{}
	for line := range strings.Lines(lab.ReadFile(t, logFile)) {
		if !strings.HasSuffix(line, "\n") {
			break // still being written
		}
		var event struct {
			Verb, RequestURI string
			User             struct{ Username string }
			ObjectRef        struct{ Namespace, APIGroup, Resource, Name string }
			ResponseStatus   struct{ Code int }
		}
		lab.Must(t, json.Unmarshal([]byte(line), &event))
		account, object := strings.TrimPrefix(event.User.Username, "system:serviceaccount:"+release+":"), event.ObjectRef
		request := right{
			Account: account, Verb: event.Verb,
			Namespace: object.Namespace, Group: object.APIGroup, Resource: object.Resource, Name: object.Name,
		}
		if object.Resource == "" {
			request.Path, _, _ = strings.Cut(event.RequestURI, "?")
		}
		requests[request] = requests[request] || event.ResponseStatus.Code == http.StatusForbidden
	}
	return requests
}

const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules: [{level: Metadata, userGroups: ["system:serviceaccounts:` + release + `"]}]
`
