package config

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	promconfig "github.com/prometheus/common/config"
	"github.com/prometheus/prometheus/discovery/dns"
	"github.com/prometheus/prometheus/discovery/file"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// Targets adds instances of one component that the API cannot show.
type Targets struct {
	Component string          `yaml:"component"`
	Scheme    string          `yaml:"scheme"`
	Auth      string          `yaml:"auth"`
	Static    []StaticTargets `yaml:"static_configs"`
	Files     []file.SDConfig `yaml:"file_sd_configs"`
	DNS       []dns.SDConfig  `yaml:"dns_sd_configs"`
}

// StaticTargets is an entry of Prometheus' static_configs.
type StaticTargets struct {
	Targets []Address         `yaml:"targets"`
	Labels  map[string]string `yaml:"labels"`
}

// Validate checks that the entry can yield targets, and that no token would travel in the clear.
func (t Targets) Validate() error {
	for _, choice := range []struct {
		key, value string
		valid      []string
	}{
		{"component", t.Component, []string{
			"kube-scheduler", "kube-controller-manager", "etcd", "kube-apiserver", "cloud-controller-manager", "cluster-autoscaler", "kubelet",
		}},
		{"scheme", t.Scheme, []string{"http", "https"}},
		{"auth", t.Auth, []string{"none", "token", "client-cert"}},
	} {
		if (choice.value != "" || choice.key == "component") && !slices.Contains(choice.valid, choice.value) {
			return KeyError{choice.key, fmt.Errorf("%s is %q; use one of %s", choice.key, choice.value, strings.Join(choice.valid, ", "))}
		}
	}
	if t.Scheme == "http" && t.Auth != "" && t.Auth != "none" {
		return KeyError{"auth", fmt.Errorf("auth %s needs scheme https", t.Auth)}
	}
	if len(t.Static)+len(t.Files)+len(t.DNS) == 0 {
		return errors.New("no source of addresses; add static_configs, file_sd_configs or dns_sd_configs")
	}
	for _, source := range t.Files {
		if source.RefreshInterval <= 0 {
			return KeyError{"file_sd_configs", errors.New("refresh_interval must be above zero")}
		}
	}
	for _, source := range t.DNS {
		if source.RefreshInterval <= 0 {
			return KeyError{"dns_sd_configs", errors.New("refresh_interval must be above zero")}
		}
	}
	return nil
}

// DefaultJob returns the job by which existing dashboards select a component.
func DefaultJob(component string) string {
	switch component {
	case "etcd":
		return "kube-etcd"
	case "kube-apiserver":
		return "apiserver"
	case "relay":
		return "control-plane-relay"
	default:
		return component
	}
}

// Relay is a relay that is not a pod.
type Relay struct {
	Address Address              `yaml:"address"`
	TLS     promconfig.TLSConfig `yaml:"tls_config"`
}

// Validate checks that there is an address.
func (r Relay) Validate() error {
	if r.Address == "" {
		return errors.New("no address; add one, as in address: etcd-1.example.com:10291")
	}
	return nil
}

// Address is host:port.
type Address string

// Validate checks the form, and refuses what can be nobody's own address.
func (a Address) Validate() error {
	host, port, err := net.SplitHostPort(string(a))
	number, portErr := strconv.Atoi(port)
	if err != nil || portErr != nil || host == "" || strings.ContainsAny(host, "/@?# ") {
		return fmt.Errorf("%q is not host:port; give a port, no scheme or path, and IPv6 in brackets", a)
	}
	if !netaddr.MayBeDialable(host) {
		return fmt.Errorf("%s is link-local, multicast or unspecified; give the host's own address", host)
	}
	return Port(number).Validate()
}
