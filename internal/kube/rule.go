package kube

import (
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Rule is the RBAC rule that a request needs.
type Rule struct {
	Resource  Resource
	Namespace string // empty for a ClusterRole
	Name      string
	Path      string // a non-resource URL, in place of the above
	Verbs     []string
}

func (q Query) rule(verbs ...string) Rule {
	return Rule{Resource: q.Resource, Namespace: q.Namespace, Name: q.Name, Verbs: verbs}
}

// String says where the rule goes, and spells it as YAML.
func (r Rule) String() string {
	where := "a ClusterRole"
	if r.Namespace != "" {
		where = "a Role in " + r.Namespace
	}
	subject := fmt.Sprintf("apiGroups: [%q], resources: [%s]", r.Resource.Group, r.Resource.Name)
	switch {
	case r.Path != "":
		subject = fmt.Sprintf("nonResourceURLs: [%s]", r.Path)
	case r.Name != "":
		subject += fmt.Sprintf(", resourceNames: [%s]", r.Name)
	}
	return fmt.Sprintf("%s: {%s, verbs: [%s]}", where, subject, strings.Join(r.Verbs, ", "))
}

type forbiddenError struct {
	error
	rule Rule
}

func (e forbiddenError) Unwrap() error { return e.error }

func withRule(err error, rule Rule) error {
	if apierrors.IsForbidden(err) {
		return forbiddenError{err, rule}
	}
	return err
}

// MissingRule returns the rule whose lack caused err, if that is the cause.
func MissingRule(err error) (Rule, bool) {
	var forbidden forbiddenError
	ok := errors.As(err, &forbidden)
	return forbidden.rule, ok
}

// IsRefusal reports whether the lack of a rule caused err.
func IsRefusal(err error) bool {
	_, refused := MissingRule(err)
	return refused
}
