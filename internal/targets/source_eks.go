package targets

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

const eksAPI = "/apis/metrics.eks.amazonaws.com/v1"

var eksResources = map[string]string{component.Scheduler: "ksh", component.ControllerManager: "kcm", component.Etcd: "etcd"}

func readEKS(r *readers, c *cluster) {
	c.eksServes = poll(r, c.distribution().Name == distribution.EKS, fetchEKS)
	if own := netaddr.ParseURLs([]string{r.client.Host}); len(c.apiEndpoints) == 0 && len(c.eksServes) > 0 && len(own) > 0 {
		c.apiEndpoints = []netaddr.Endpoint{own[0].Endpoint}
	}
}

// fetchEKS returns the components that EKS' metrics API serves. It reads API discovery, which needs no rule.
func fetchEKS(ctx context.Context, client *kube.Client) ([]string, bool, error) {
	body, err := client.GetPath(ctx, eksAPI, "application/json", kube.Rule{Path: eksAPI, Verbs: []string{"get"}})
	if apierrors.IsNotFound(err) {
		return nil, false, nil
	}
	var api metav1.APIResourceList
	if err == nil {
		err = json.Unmarshal(body, &api)
	}
	served := slices.Clone(component.Core)
	if slices.ContainsFunc(api.APIResources, func(r metav1.APIResource) bool { return strings.HasPrefix(r.Name+"/", "etcd/") }) {
		served = append(served, component.Etcd)
	}
	return served, true, err
}

// addEKS lists each component once for each API server, since each answers for its own host.
func addEKS(b *builder) {
	for _, name := range b.eksServes {
		for _, address := range b.apiEndpoints {
			path := eksAPI + "/" + eksResources[name] + "/container/metrics"
			b.Add(&member{
				Component: name, Job: component.Job(name), Instance: address,
				Listeners: []listener{{Endpoint: address, Scheme: netaddr.HTTPS, Auth: component.AuthToken, Path: path, Proxied: true}},
				Source:    SourceEKS, Evidence: "APIService v1.metrics.eks.amazonaws.com",
			})
		}
	}
}
