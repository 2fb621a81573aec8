// Command consumer uses the public packages from another module. It serves the collector at /metrics,
// and at /targets the instances that Prometheus' discovery manager last reported, by job.
package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	promdiscovery "github.com/prometheus/prometheus/discovery"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/control-plane-exporter/control-plane-exporter/collector"
	"github.com/control-plane-exporter/control-plane-exporter/discovery"
)

func main() {
	kubeconfig, address, ctx := os.Args[1], os.Args[2], context.Background()
	registry := prometheus.NewPedanticRegistry()

	restConfig, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	check(err)
	c, err := collector.NewForConfig(restConfig, collector.Options{})
	check(err)
	go c.Start(ctx)
	registry.MustRegister(c)

	sdMetrics, err := promdiscovery.CreateAndRegisterSDMetrics(prometheus.NewRegistry())
	check(err)
	manager := promdiscovery.NewManager(ctx, slog.Default(), registry, sdMetrics, promdiscovery.Updatert(100*time.Millisecond))
	go manager.Run()
	check(manager.ApplyConfig(map[string]promdiscovery.Configs{
		"all":   {&discovery.SDConfig{KubeConfig: kubeconfig}},
		"token": {&discovery.SDConfig{KubeConfig: kubeconfig, Auth: []string{discovery.AuthToken}}},
		"api":   {&discovery.SDConfig{KubeConfig: kubeconfig, Components: []string{discovery.ComponentAPIServer}}},
	}))

	var lines atomic.Value
	go func() {
		for jobs := range manager.SyncCh() {
			var found []string
			for job, groups := range jobs {
				for _, group := range groups {
					for range group.Targets {
						found = append(found, job+"="+string(group.Labels["instance"]))
					}
				}
			}
			slices.Sort(found)
			lines.Store(found)
		}
	}()
	http.Handle("/metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	http.HandleFunc("/targets", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, lines.Load()) })
	check(http.ListenAndServe(address, nil))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
