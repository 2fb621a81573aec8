package targets

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const eksAPI = "/apis/metrics.eks.amazonaws.com/v1"

var eksResources = map[string]string{scheduler: "ksh", controllerManager: "kcm", etcd: "etcd"}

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
	served := []string{scheduler, controllerManager}
	if slices.ContainsFunc(api.APIResources, func(r metav1.APIResource) bool { return strings.HasPrefix(r.Name+"/", "etcd/") }) {
		served = append(served, etcd)
	}
	return served, true, err
}

// fromEKS lists each component once for each API server, since each answers for its own host.
func (s *survey) fromEKS() {
	for _, component := range s.eksServes {
		for _, address := range s.apiEndpoints {
			path := eksAPI + "/" + eksResources[component] + "/container/metrics"
			s.add(&member{
				component: component, job: config.DefaultJob(component), instance: address,
				listeners: []listener{{endpoint: address, scheme: schemeHTTPS, auth: authToken, path: path, proxied: true}},
				source:    "eks-metrics", evidence: "APIService v1.metrics.eks.amazonaws.com",
			})
		}
	}
}
