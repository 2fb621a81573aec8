package relay

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// configFile is the relay's --config.file.
type configFile struct {
	Upstreams []upstreamConfig `yaml:"upstreams"`
}

type upstreamConfig struct {
	Component  string            `yaml:"component"`
	Job        string            `yaml:"job"`
	Instance   config.Address    `yaml:"instance"`
	URL        httpURL           `yaml:"url"`
	Auth       string            `yaml:"auth"`
	TLS        keyFiles          `yaml:"tls_config"`
	MemberList *memberListConfig `yaml:"member_list"`
}

type memberListConfig struct {
	URLs     []httpURL   `yaml:"urls"`
	HTTPPort config.Port `yaml:"http_port"`
}

// Validate checks that each job has one path.
func (c configFile) Validate() error {
	seen := map[string]bool{}
	for _, u := range c.Upstreams {
		if seen[u.job()] {
			return keyError("upstreams", "two upstreams have the job %s; keep one, or give a further etcd cluster its own job", u.job())
		}
		seen[u.job()] = true
	}
	return nil
}

// Validate checks that the entry is complete, and that its credential fits its URL.
func (u upstreamConfig) Validate() error {
	components := []string{component.Scheduler, component.ControllerManager, component.Etcd, component.APIServer, component.CloudControllerManager}
	auth := cmp.Or(u.Auth, component.AuthNone)
	switch {
	case !slices.Contains(components, u.Component):
		return keyError("component", "component is %q; use one of %s", u.Component, strings.Join(components, ", "))
	case !protocol.ValidJob(u.Component, u.job()):
		return keyError("job", "job is %q; leave it out, or for a further etcd cluster write it as in kube-etcd-events", u.Job)
	case u.URL == "" && u.MemberList == nil:
		return errors.New("no url; add one, as in url: http://127.0.0.1:2381/metrics")
	case (u.URL == "") != (u.Instance == ""):
		return errors.New("url and instance go together; instance is the host:port that other hosts know the component by")
	case u.MemberList != nil && u.Component != component.Etcd:
		return keyError("member_list", "only etcd has a member list; remove it")
	case !slices.Contains(component.Auths, auth):
		return keyError("auth", "auth is %q; use one of none, token, client-cert", u.Auth)
	case auth != component.AuthNone && u.URL != "" && u.URL.parse().Scheme != "https":
		return keyError("auth", "auth %s needs an https url", auth)
	case auth == component.AuthClientCert && u.TLS.Cert == "":
		return keyError("auth", "auth client-cert needs cert_file and key_file in tls_config")
	case auth != component.AuthClientCert && u.TLS.Cert != "" && u.MemberList == nil:
		return keyError("tls_config", "cert_file would go unused; set auth: client-cert")
	}
	return nil
}

// Validate checks that the paths mean the same from any working directory.
func (k keyFiles) Validate() error {
	for _, path := range []string{k.CA, k.Cert, k.Key} {
		if path != "" && !filepath.IsAbs(path) {
			return fmt.Errorf("%q is a relative path; start it at /", path)
		}
	}
	if (k.Cert == "") != (k.Key == "") {
		return errors.New("cert_file and key_file go together; give both")
	}
	return nil
}

// Validate checks that there is somewhere to ask.
func (m memberListConfig) Validate() error {
	if len(m.URLs) == 0 {
		return errors.New("no urls; add etcd's client URL, as in urls: [https://127.0.0.1:2379]")
	}
	return nil
}

func keyError(key, format string, args ...any) error {
	return config.KeyError{Key: key, Err: fmt.Errorf(format, args...)}
}

type httpURL string

// Validate does not quote the URL, which may hold a password.
func (h httpURL) Validate() error {
	u, err := url.Parse(string(h))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return errors.New("write it as in https://127.0.0.1:2379, with http or https, and no user or query")
	}
	return config.Address(u.Host).Validate()
}

// parse is for a URL that has been validated. With no path, it means /metrics.
func (h httpURL) parse() *url.URL {
	u, _ := url.Parse(string(h))
	if strings.Trim(u.Path, "/") == "" {
		u.Path = "/metrics"
	}
	return u
}

func (u upstreamConfig) job() string { return cmp.Or(u.Job, component.Job(u.Component)) }

func (u upstreamConfig) service() service {
	s := service{own: entry{component: u.Component, job: u.job(), instance: string(u.Instance), source: protocol.SourceConfig, local: true}}
	if u.URL != "" {
		s.own.url = u.URL.parse().String()
		s.own.access = ownAccess(s.own.url, u.Auth, u.TLS)
	}
	if u.MemberList != nil {
		s.memberKeys, s.httpPort = u.TLS, int(u.MemberList.HTTPPort)
		for _, address := range u.MemberList.URLs {
			s.memberURLs = append(s.memberURLs, string(address))
		}
	}
	return s
}

// ownAccess verifies the server wherever there is a CA to do it with, or a key is shown to it.
func ownAccess(metricsURL, auth string, keys keyFiles) access {
	switch {
	case !strings.HasPrefix(metricsURL, "https://"):
		return access{token: auth == component.AuthToken} // which client refuses
	case auth == component.AuthClientCert:
		return access{verify: true, keys: keys}
	default:
		return access{token: auth == component.AuthToken, verify: keys.CA != "", keys: keyFiles{CA: keys.CA}}
	}
}

// services also checks what the file alone cannot show: that its keys may be read, and are keys.
func (c configFile) services(dirs pkiDirs) (services []service, err error) {
	for _, u := range c.Upstreams {
		pem, err := dirs.readKeys(u.TLS)
		if err == nil {
			_, err = pem.tlsConfig(u.TLS)
		}
		if err != nil {
			return nil, fmt.Errorf("config file: tls_config of %s: %w", u.job(), err)
		}
		services = append(services, u.service())
	}
	return services, nil
}
