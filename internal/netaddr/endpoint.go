package netaddr

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// The schemes of a URL.
const (
	HTTP  = "http"
	HTTPS = "https"
)

// Endpoint is a host, in canonical form, and a port.
type Endpoint struct {
	Host string
	Port int
}

func (e Endpoint) String() string { return net.JoinHostPort(e.Host, strconv.Itoa(e.Port)) }

// URL returns the endpoint with a scheme.
func (e Endpoint) URL(scheme string) URL { return URL{scheme, e} }

// ParseEndpoint reads host:port. It reports false unless both are there.
func ParseEndpoint(address string) (Endpoint, bool) {
	host, port, _ := net.SplitHostPort(address)
	number, ok := ParsePort(port)
	return Endpoint{Canonical(host), number}, ok && number != 0 && host != ""
}

// ParsePort reads a port, which may be 0.
func ParsePort(s string) (int, bool) {
	port, err := strconv.ParseUint(s, 10, 16)
	return int(port), err == nil
}

// URL is an http or https URL's scheme and address.
type URL struct {
	Scheme string
	Endpoint
}

func (u URL) String() string { return u.Scheme + "://" + u.Endpoint.String() }

// ParseURLs leaves out Unix sockets and whatever has no readable port.
func ParseURLs(items []string) []URL {
	var urls []URL
	for _, item := range items {
		if !strings.Contains(item, "://") {
			item = "http://" + item // the API server takes a bare host:port
		}
		u, err := url.Parse(item)
		if err != nil || (u.Scheme != HTTP && u.Scheme != HTTPS) {
			continue
		}
		port, ok := ParsePort(u.Port())
		if u.Port() == "" {
			port, ok = map[string]int{HTTP: 80, HTTPS: 443}[u.Scheme], true
		}
		if ok && port != 0 {
			urls = append(urls, URL{u.Scheme, Endpoint{Canonical(u.Hostname()), port}})
		}
	}
	return urls
}

// Canonical gives every spelling of one host the same one.
func Canonical(host string) string {
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return ip.Unmap().String()
	}
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

// ShortName returns a host name without its domain. An IP address stays whole.
func ShortName(host string) string {
	if IsIP(host) {
		return host
	}
	short, _, _ := strings.Cut(host, ".")
	return short
}

// IsIP reports whether a host is an address and not a name.
func IsIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

// IsDialableIP reports whether a host is an address that may be listed and dialled.
func IsDialableIP(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return Dialable(ip)
}

// PickIP returns the first dialable address of a family (ipv4, ipv6 or empty), else of any, else "".
func PickIP(hosts []string, family string) (picked string) {
	for _, host := range hosts {
		if !IsDialableIP(host) {
			continue
		}
		if family == "" || strings.Contains(host, ":") == (family == "ipv6") {
			return host
		}
		picked = cmp.Or(picked, host)
	}
	return picked
}

// HostOf returns the host of an instance's address. A host with no port stands for itself.
func HostOf(instance string) string {
	host, _, _ := net.SplitHostPort(instance)
	return cmp.Or(host, instance)
}

// SameHost reports whether two names or addresses can mean one machine, as cp1 and CP1.example.com do.
func SameHost(a, b string) bool {
	a, b = Canonical(a), Canonical(b)
	if a == "" || b == "" || IsIP(a) || IsIP(b) {
		return a == b && a != ""
	}
	return strings.HasPrefix(a+".", b+".") || strings.HasPrefix(b+".", a+".")
}
