package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	promconfig "github.com/prometheus/common/config"
	"github.com/prometheus/prometheus/discovery/dns"
	"github.com/prometheus/prometheus/discovery/file"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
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
	components := slices.DeleteFunc(slices.Clone(component.All), func(name string) bool { return name == component.Relay }) // those go under relays
	if err := cmp.Or(
		checkChoice("component", t.Component, components),
		checkChoice("scheme", cmp.Or(t.Scheme, netaddr.HTTP), []string{netaddr.HTTP, netaddr.HTTPS}),
		checkChoice("auth", cmp.Or(t.Auth, component.AuthNone), []string{component.AuthNone, component.AuthToken, component.AuthClientCert}),
	); err != nil {
		return err
	}
	if t.Scheme == netaddr.HTTP && t.Auth != "" && t.Auth != component.AuthNone {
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

// Exclusion names targets to leave out, whichever source finds them. A target must match every key that is given.
type Exclusion struct {
	Component string `yaml:"component"`
	Job       string `yaml:"job"`
	Instance  string `yaml:"instance"`
	Node      string `yaml:"node"`
}

// Validate refuses an entry that would match every target, or none.
func (e Exclusion) Validate() error {
	_, isEndpoint := netaddr.ParseEndpoint(e.Instance)
	switch {
	case e == Exclusion{}:
		return errors.New("this would exclude every target; give a component, job, instance or node")
	case e.Instance != "" && !isEndpoint:
		return KeyError{"instance", fmt.Errorf("%q is not host:port; copy the target's instance label", e.Instance)}
	case e.Component != "":
		return checkChoice("component", e.Component, component.All)
	default:
		return nil
	}
}

// Exclusions is the list under exclude_targets.
type Exclusions []Exclusion

// Match reports whether any entry names a target.
func (list Exclusions) Match(name, job string, instance netaddr.Endpoint, node string) bool {
	return slices.ContainsFunc(list, func(e Exclusion) bool {
		endpoint, hasEndpoint := netaddr.ParseEndpoint(e.Instance)
		return cmp.Or(e.Component, name) == name && cmp.Or(e.Job, job) == job && cmp.Or(e.Node, node) == node && (!hasEndpoint || endpoint == instance)
	})
}

func checkChoice(key, value string, valid []string) error {
	if !slices.Contains(valid, value) {
		return KeyError{key, fmt.Errorf("%s is %q; use one of %s", key, value, strings.Join(valid, ", "))}
	}
	return nil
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
