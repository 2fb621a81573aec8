package relay

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// The API server's two ways to say no. Any other error is no verdict.
var (
	errUnauthenticated = errors.New("the API server does not accept this token")
	errForbidden       = errors.New("this token may not get the non-resource URL /metrics; bind its account to a ClusterRole that allows it")
)

// reviewToken asks what the components ask: whose token is this, and may they get /metrics?
func reviewToken(ctx context.Context, api *kube.Client, token string) error {
	who, err := kube.Create(ctx, api, "/apis/authentication.k8s.io/v1/tokenreviews",
		authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}})
	if err != nil {
		return fmt.Errorf("cannot create tokenreviews: %w", err)
	}
	if err := authenticated(who.Status); err != nil {
		return err
	}
	user := who.Status.User
	spec := authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: "get", Path: "/metrics"},
	}
	for key, values := range user.Extra {
		spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	may, err := kube.Create(ctx, api, "/apis/authorization.k8s.io/v1/subjectaccessreviews", authorizationv1.SubjectAccessReview{Spec: spec})
	if err != nil {
		return fmt.Errorf("cannot create subjectaccessreviews: %w", err)
	}
	return authorized(may.Status)
}

// outage matches the errors of an API server that lost etcd or a webhook: any failed HTTP request or RPC, a server's
// own failure, or a time-out. Each phrase has a space, so no object's name can fake it.
var outage = regexp.MustCompile(`(Get|Post) "http|rpc error|etcdserver: |dial tcp|connection re|` +
	`error on the server|the server (is|was|has received)|Internal error|not initialized|` +
	`deadline exceeded|context canceled|timed out|i/o timeout`)

// authenticated must go by the text, since a bad token and an outage both come as an error.
func authenticated(status authenticationv1.TokenReviewStatus) error {
	if status.Authenticated {
		return nil
	}
	if phrase := outage.FindString(status.Error); phrase != "" {
		return fmt.Errorf("the API server could not finish the token review: %q", phrase) // the whole text may quote the token
	}
	return errUnauthenticated
}

// authorized takes any error for an outage, since an authorizer says no without one. Only RBAC reports a missing role so.
func authorized(status authorizationv1.SubjectAccessReviewStatus) error {
	switch {
	case status.Allowed:
		return nil
	case status.EvaluationError == "" || strings.HasPrefix(status.EvaluationError, "RBAC: "):
		return errForbidden
	default:
		return fmt.Errorf("the API server could not finish the access review: %s", status.EvaluationError)
	}
}
