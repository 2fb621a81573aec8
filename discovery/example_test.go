package discovery_test

import (
	"context"
	"fmt"
	"log"
	"net/http"

	promdiscovery "github.com/prometheus/prometheus/discovery"
	"github.com/prometheus/prometheus/discovery/targetgroup"
	"k8s.io/client-go/rest"

	"github.com/control-plane-exporter/control-plane-exporter/discovery"
)

// This follows the etcd members that can be scraped with no credential.
func ExampleSDConfig() {
	var cfg promdiscovery.Config = &discovery.SDConfig{
		Components: []string{discovery.ComponentEtcd},
		Auth:       []string{discovery.AuthNone},
		Options:    discovery.Options{Probe: true},
	}
	d, err := cfg.NewDiscoverer(promdiscovery.DiscovererOptions{})
	if err != nil {
		log.Fatal(err)
	}
	updates := make(chan []*targetgroup.Group)
	go d.Run(context.Background(), updates)
	for groups := range updates {
		for _, group := range groups {
			fmt.Println(group.Source, group.Targets) // no targets: that member has gone
		}
	}
}

// This serves HTTP SD from a program that runs in a pod.
func ExampleNewForConfig() {
	cfg, err := rest.InClusterConfig()
	if err != nil {
		log.Fatal(err)
	}
	d, err := discovery.NewForConfig(cfg, discovery.Options{Probe: true}, nil)
	if err != nil {
		log.Fatal(err)
	}
	go d.Run(context.Background(), nil)
	http.Handle("/sd", d)
}

func ExampleTarget_Group() {
	target := discovery.Target{
		Component: discovery.ComponentEtcd, Job: "kube-etcd", Instance: "192.0.2.1:2379",
		Scheme: "http", Address: "192.0.2.1:2381", Path: "/metrics", Route: discovery.RouteDirect, Auth: discovery.AuthNone,
	}
	group := target.Group()
	fmt.Println(group.Source, group.Targets, group.Labels["__meta_control_plane_route"])
	// Output: kube-etcd/192.0.2.1:2379 [{__address__="192.0.2.1:2381"}] direct
}
