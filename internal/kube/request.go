package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// Resource is a kind of object, as the API's paths and RBAC name it.
type Resource struct{ Group, Name string }

// The resources that can be watched.
var (
	Leases     = Resource{"coordination.k8s.io", "leases"}
	Pods       = Resource{"", "pods"}
	Nodes      = Resource{"", "nodes"}
	ConfigMaps = Resource{"", "configmaps"}
	Endpoints  = Resource{"", "endpoints"}
)

// EndpointsObject is deprecated upstream, but old locks and kubespray's etcd are found nowhere else.
type EndpointsObject = corev1.Endpoints //nolint:staticcheck // see above

// Object is a pointer to a Kubernetes object.
type Object interface {
	runtime.Object
	metav1.Object
}

// Query selects objects of one resource. Empty fields select everything.
type Query struct {
	Resource  Resource
	Namespace string
	Name      string
	Labels    string
	Fields    string

	metadataOnly bool // a check needs only names and versions
	batched      bool // a stream that is read in batches needs a connection of its own
}

// String names the query in messages, as in "pods in kube-system with tier=control-plane".
func (q Query) String() string {
	s := strings.TrimSpace(q.Resource.Name + " " + q.Name)
	if q.Namespace != "" {
		s += " in " + q.Namespace
	}
	if q.Labels != "" {
		s += " with " + q.Labels
	}
	return s
}

// only narrows the query to one object.
func (q Query) only(key Key, metadataOnly bool) Query {
	return Query{Resource: q.Resource, Namespace: key.Namespace, Name: key.Name, metadataOnly: metadataOnly}
}

// request starts a read. metadataKind is the kind of its answer if the query asks for metadata alone.
func (c *Client) request(q Query, metadataKind string) *rest.Request {
	prefix := "/api/v1"
	if q.Resource.Group != "" {
		prefix = "/apis/" + q.Resource.Group + "/v1"
	}
	r := c.rest.Get()
	if q.batched {
		r = c.batched.Get().SetHeader("Connection", "close")
	}
	r.MaxRetries(0).AbsPath(prefix).NamespaceIfScoped(q.Namespace, q.Namespace != "").Resource(q.Resource.Name)
	formats := accept
	if WorkloadKinds[q.Resource] != "" {
		formats = runtime.ContentTypeJSON
	}
	if q.metadataOnly {
		formats = runtime.ContentTypeProtobuf + ";as=" + metadataKind + ";g=meta.k8s.io;v=v1," + formats
	}
	return r.SetHeader("Accept", formats)
}

// collection is the request for a list or watch. A name goes into the
// selector, which is the only form that RBAC's resourceNames permit.
func (c *Client) collection(q Query) *rest.Request {
	r := c.request(q, "PartialObjectMetadataList")
	if q.Labels != "" {
		r.Param("labelSelector", q.Labels)
	}
	if q.Name != "" {
		r.Param("fieldSelector", "metadata.name="+q.Name)
	} else if q.Fields != "" {
		r.Param("fieldSelector", q.Fields)
	}
	return r
}

// Get reads one object. Unlike a list, this is always answered from etcd.
func Get[O Object](ctx context.Context, c *Client, q Query) (O, error) {
	object, err := c.request(q, "PartialObjectMetadata").Name(q.Name).Do(ctx).Get()
	if err != nil {
		var none O
		return none, withRule(err, Query{Resource: q.Resource, Namespace: q.Namespace}.rule("get"))
	}
	return as[O](object)
}

// GetPath reads a path that is no watchable resource. The rule is what a refusal asks for.
func (c *Client) GetPath(ctx context.Context, path, accept string, rule Rule) ([]byte, error) {
	result := c.rest.Get().MaxRetries(0).AbsPath(path).SetHeader("Accept", accept).Do(ctx)
	body, _ := result.Raw() // Error has the same failure with the server's own message
	return body, withRule(result.Error(), rule)
}

// Create posts an object as JSON, and returns the server's answer. It is for reviews, which store nothing.
func Create[T any](ctx context.Context, c *Client, path string, object T) (answer T, err error) {
	body, err := json.Marshal(object)
	if err != nil {
		return answer, err
	}
	result := c.rest.Post().MaxRetries(0).AbsPath(path).Body(body).
		SetHeader("Content-Type", runtime.ContentTypeJSON).SetHeader("Accept", runtime.ContentTypeJSON).Do(ctx)
	body, err = result.Raw()
	if err != nil {
		return answer, result.Error()
	}
	err = json.Unmarshal(body, &answer)
	return answer, err
}

// SetKey writes one key of a ConfigMap if that is still at a version, and returns its new version. It is this program's only write.
func SetKey(ctx context.Context, c *Client, q Query, version, key, value string) (string, error) {
	patch, err := json.Marshal(corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{ResourceVersion: version}, Data: map[string]string{key: value}})
	if err != nil {
		return "", err
	}
	answer, err := c.rest.Patch(types.MergePatchType).MaxRetries(0).AbsPath("/api/v1/namespaces", q.Namespace, q.Resource.Name, q.Name).
		Param("fieldManager", "control-plane-exporter").Body(patch).Do(ctx).Get()
	if err != nil {
		return "", withRule(err, q.rule("get", "patch"))
	}
	written, err := as[Object](answer)
	if err != nil {
		return "", err
	}
	return written.GetResourceVersion(), nil
}

func as[O Object](object runtime.Object) (O, error) {
	typed, ok := object.(O)
	if !ok {
		return typed, fmt.Errorf("the API server sent a %T where a %T belongs", object, typed)
	}
	return typed, nil
}

// Key names an object within its resource.
type Key struct{ Namespace, Name string }

func (k Key) String() string { return k.Namespace + "/" + k.Name }

func keyOf(o Object) Key { return Key{o.GetNamespace(), o.GetName()} }

// Version is an object's resource version. Within one history of etcd, a later write has a higher one.
func Version(o metav1.Object) uint64 {
	version, _ := strconv.ParseUint(o.GetResourceVersion(), 10, 64) // list rejects a server that has no numbers
	return version
}
