package status

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// refusedUser finds the user in the API server's refusal, which has no field for it.
var refusedUser = regexp.MustCompile(`User "([^"\\]+)" cannot`)

// ofRights makes one problem of all the refusals.
func (p *problems) ofRights(v view.View) {
	var names []string
	var refusals []error
	severity := Warning
	for _, s := range v.Sources {
		if errs := keep(s.Errs, kube.IsRefusal); len(errs) > 0 {
			names, refusals = append(names, s.Name), append(refusals, errs...)
			if severityOf(s) == Critical {
				severity = Critical
			}
		}
	}
	if len(refusals) > 0 {
		user := "USER"
		if match := refusedUser.FindStringSubmatch(refusals[0].Error()); match != nil {
			user = match[1]
		}
		*p = append(*p, Problem{
			Severity: severity, Manifest: manifestFor(user, refusals), Subject: Subject{Source: names[0]},
			Cause: fmt.Sprintf("The API server forbids %s to read these sources: %s.", user, strings.Join(names, ", ")),
			Fix:   "Grant the missing rights: save this manifest as rights.yaml, and have an administrator run `kubectl apply -f rights.yaml`.",
		})
	}
	if v.OperatorsRefused != nil {
		p.add(Info, Subject{}, "Operators' pods may not be read, so their locks show no pod or Node, and it is not known whether they need a leader.",
			"Nothing else depends on that. To allow it, set operators.enabled=true in the chart.")
	}
}

// manifestFor grants what was refused, and no more: a right in one namespace gets a Role there, not a ClusterRole.
func manifestFor(user string, refusals []error) string {
	rules := map[string][]string{}
	for _, err := range refusals {
		rule, _ := kube.MissingRule(err)
		subject := fmt.Sprintf("apiGroups: [%q], resources: [%s]", rule.Resource.Group, rule.Resource.Name)
		switch {
		case rule.Path != "":
			subject = fmt.Sprintf("nonResourceURLs: [%s]", rule.Path)
		case rule.Name != "":
			subject += fmt.Sprintf(", resourceNames: [%q]", rule.Name)
		}
		rules[rule.Namespace] = append(rules[rule.Namespace], fmt.Sprintf("- {%s, verbs: [%s]}\n", subject, strings.Join(rule.Verbs, ", ")))
	}
	var documents []string
	for _, namespace := range slices.Sorted(maps.Keys(rules)) {
		list := strings.Join(slices.Compact(slices.Sorted(slices.Values(rules[namespace]))), "")
		// The name follows the content, so that a later manifest adds to this one and replaces nothing.
		name := fmt.Sprintf("control-plane-exporter-%.3x", sha256.Sum256([]byte(user+list)))
		kind, metadata := "ClusterRole", "name: "+name
		if namespace != "" {
			kind, metadata = "Role", fmt.Sprintf("name: %s, namespace: %q", name, namespace)
		}
		documents = append(documents, fmt.Sprintf(roleAndBinding, kind, metadata, list, name, user))
	}
	return strings.Join(documents, "---\n")
}

const roleAndBinding = `apiVersion: rbac.authorization.k8s.io/v1
kind: %[1]s
metadata: {%[2]s}
rules:
%[3]s---
apiVersion: rbac.authorization.k8s.io/v1
kind: %[1]sBinding
metadata: {%[2]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %[1]s, name: %[4]s}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: %[5]q}]
`
