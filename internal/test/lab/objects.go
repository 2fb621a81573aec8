package lab

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Create creates each object of a YAML or JSON stream, with its status and its
// namespace, and returns their API paths. A namespaced object must name its namespace.
func (a *APIServer) Create(manifests string) []string {
	a.lab.t.Helper()
	var paths []string
	decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(manifests), 4096)
	for {
		var object json.RawMessage
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return paths
		}
		Must(a.lab.t, err)
		if len(object) > 0 && string(object) != "null" {
			paths = append(paths, a.create(object))
		}
	}
}

// Get decodes the object at an API path.
func (a *APIServer) Get(path string, into any) {
	a.lab.t.Helper()
	Must(a.lab.t, a.Admin.GetJSON(a.URL+path, into))
}

// Patch applies a JSON merge patch to the object at an API path.
func (a *APIServer) Patch(path, patch string) {
	a.lab.t.Helper()
	a.do(http.MethodPatch, path, patch)
}

// Delete removes the object at an API path, without waiting for a kubelet.
func (a *APIServer) Delete(path string) {
	a.lab.t.Helper()
	a.do(http.MethodDelete, path+"?gracePeriodSeconds=0&propagationPolicy=Background", "")
}

// Token returns a new token of a service account, which it creates if need be.
func (a *APIServer) Token(namespace, name string) string {
	a.lab.t.Helper()
	accounts := "/api/v1/namespaces/" + namespace + "/serviceaccounts"
	a.ensure("/api/v1/namespaces", namespace)
	a.ensure(accounts, name)
	var request struct {
		Status struct {
			Token string `json:"token"`
		} `json:"status"`
	}
	answer := a.do(http.MethodPost, accounts+"/"+name+"/token", `{"spec": {"expirationSeconds": 2592000}}`)
	Must(a.lab.t, json.Unmarshal(answer, &request))
	return request.Status.Token
}

// MetricsToken returns a token of monitoring/prometheus, who may get /metrics and nothing else.
func (a *APIServer) MetricsToken() string {
	a.lab.t.Helper()
	token := a.Token("monitoring", "prometheus")
	if _, err := a.Admin.Get(a.URL + "/apis/rbac.authorization.k8s.io/v1/clusterroles/lab-metrics"); err != nil {
		a.Grant("lab-metrics", "monitoring", "prometheus", `[{nonResourceURLs: [/metrics], verbs: [get]}]`)
	}
	return token
}

// Grant binds a service account to a new ClusterRole with the given rules, in
// YAML's flow style. It returns the API path of the binding.
func (a *APIServer) Grant(role, namespace, account, rules string) string {
	a.lab.t.Helper()
	return a.Create(fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s}
rules: %[4]s
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}
subjects: [{kind: ServiceAccount, namespace: %[2]s, name: %[3]s}]
`, role, namespace, account, rules))[1]
}

func (a *APIServer) create(body json.RawMessage) string {
	t := a.lab.t
	t.Helper()
	var object struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta `json:"metadata"`
		Status   json.RawMessage   `json:"status"`
	}
	Must(t, json.Unmarshal(body, &object))

	path := "/apis/" + object.APIVersion
	if object.APIVersion == "v1" {
		path = "/api/v1"
	}
	if namespace := object.Metadata.Namespace; namespace != "" {
		a.ensure("/api/v1/namespaces", namespace)
		path += "/namespaces/" + namespace
	}
	resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	path += "/" + resource.Resource

	// A custom kind is served a moment after its definition is made.
	var err error
	Wait(t, path+" to be served", func() error {
		if _, err = a.Admin.Do(http.MethodPost, a.URL+path, body); HasStatus(err, http.StatusNotFound) {
			return err
		}
		return nil
	})
	Must(t, err)
	path += "/" + object.Metadata.Name
	if len(object.Status) > len("{}") {
		a.Patch(path+"/status", `{"status":`+string(object.Status)+`}`)
	}
	return path
}

// ensure creates an object that has only a name, unless it exists.
func (a *APIServer) ensure(collection, name string) {
	a.lab.t.Helper()
	_, err := a.Admin.Do(http.MethodPost, a.URL+collection, fmt.Appendf(nil, `{"metadata": {"name": %q}}`, name))
	if !HasStatus(err, http.StatusConflict) {
		Must(a.lab.t, err)
	}
}

func (a *APIServer) do(method, path, body string) []byte {
	a.lab.t.Helper()
	answer, err := a.Admin.Do(method, a.URL+path, []byte(body))
	Must(a.lab.t, err)
	return answer
}
