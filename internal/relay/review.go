package relay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// The API server's two ways to say no. Any other error is no verdict.
var (
	errUnauthenticated = errors.New("the API server does not accept this token")
	errForbidden       = errors.New("this token may not get the non-resource URL /metrics; bind its account to a ClusterRole that allows it")
)

// The fields of a TokenReview and a SubjectAccessReview that matter here.
// Their packages in k8s.io/api would be loaded into every exporter too.
type (
	reviewObject[Spec any] struct {
		Spec   Spec         `json:"spec"`
		Status reviewStatus `json:"status,omitzero"`
	}
	tokenSpec struct {
		Token string `json:"token"`
	}
	accessSpec struct {
		identity
		User       string            `json:"user"`
		Attributes map[string]string `json:"nonResourceAttributes"`
	}
	reviewStatus struct {
		Authenticated bool `json:"authenticated"`
		User          struct {
			identity
			Name string `json:"username"`
		} `json:"user"`
		Error           string `json:"error"`
		Allowed         bool   `json:"allowed"`
		EvaluationError string `json:"evaluationError"`
	}
	identity struct {
		UID    string              `json:"uid"`
		Groups []string            `json:"groups"`
		Extra  map[string][]string `json:"extra"`
	}
)

// reviewToken asks what the components ask: whose token is this, and may they get /metrics?
func reviewToken(ctx context.Context, api *kube.Client, token string) error {
	who, err := kube.Create(ctx, api, "/apis/authentication.k8s.io/v1/tokenreviews", reviewObject[tokenSpec]{Spec: tokenSpec{token}})
	if err != nil {
		return fmt.Errorf("cannot create tokenreviews: %w", err)
	}
	if !who.Status.Authenticated {
		return denial(errUnauthenticated, who.Status.Error)
	}
	user := who.Status.User
	may, err := kube.Create(ctx, api, "/apis/authorization.k8s.io/v1/subjectaccessreviews", reviewObject[accessSpec]{Spec: accessSpec{
		identity: user.identity, User: user.Name, Attributes: map[string]string{"verb": "get", "path": "/metrics"},
	}})
	if err != nil {
		return fmt.Errorf("cannot create subjectaccessreviews: %w", err)
	}
	if !may.Status.Allowed {
		return denial(errForbidden, may.Status.EvaluationError)
	}
	return nil
}

// denial tells a "no" from an API server that lost etcd or a webhook, which
// differ only in their text. Each phrase has a space, so no object's name can fake it.
func denial(no error, detail string) error {
	outages := []string{"deadline exceeded", "timed out", "i/o timeout", "connection refused", "etcdserver: "}
	if i := slices.IndexFunc(outages, func(phrase string) bool { return strings.Contains(detail, phrase) }); i >= 0 {
		return fmt.Errorf("the API server could not finish the review: %q", outages[i]) // the whole detail may quote the token
	}
	return no
}
