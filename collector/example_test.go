package collector_test

import (
	"context"
	"log"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"k8s.io/client-go/rest"

	"github.com/control-plane-exporter/control-plane-exporter/collector"
)

// A program in a pod adds the control plane's leaders to its own metrics.
// With controller-runtime, pass the collector to Manager.Add in place of starting it.
func ExampleNewForConfig() {
	restConfig, err := rest.InClusterConfig()
	if err != nil {
		log.Fatal(err)
	}
	c, err := collector.NewForConfig(restConfig, collector.Options{})
	if err != nil {
		log.Fatal(err)
	}
	go func() { _ = c.Start(context.Background()) }()

	prometheus.MustRegister(c)
	log.Fatal(http.ListenAndServe("localhost:8080", promhttp.Handler()))
}
