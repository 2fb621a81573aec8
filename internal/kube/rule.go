package kube

import (
	"errors"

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
