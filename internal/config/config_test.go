package config

import (
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf16"
)

const clean = `elections:
  exclude: ["^ci-.*/"]
  names: {shop/4f1c.example.com: shop-operator}
  expect: [shop/shop-lock]
  legacy_namespaces: [operators]
autoscaler: {status_configmap: kube-system/status}
etcd: {metrics_ports: [2381]}
targets:
  - component: etcd
    scheme: http
    dns_sd_configs: [{names: [_etcd-metrics._tcp.example.com]}]
relays:
  - {address: "etcd-1.example.com:10291", tls_config: {insecure_skip_verify: true}}
`

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, content string) (Exporter, error) {
	t.Helper()
	return Load[Exporter](write(t, filepath.Join(t.TempDir(), "c.yaml"), content))
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	want, err := load(t, clean)
	if err != nil || want.Etcd.MetricsPorts[0] != 2381 || want.Targets[0].DNS[0].Type != "SRV" || !want.Relays[0].TLS.InsecureSkipVerify {
		t.Fatalf("got %+v, %v", want, err)
	}
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, content := range map[string]string{
		"BOM":              "\ufeff" + clean,
		"BOM and comment":  "\ufeff# ours\r\n" + clean,
		"UTF-16":           string(wide),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"trailing blanks":  strings.ReplaceAll(clean, "\n", " \t\n"),
		"line of a tab":    strings.Replace(clean, "targets:", "\t\ntargets:", 1),
		"no final newline": strings.TrimSpace(clean),
		"markers":          "---\n" + clean + "---\n",
		"quoting":          strings.NewReplacer(`"`, "'", "2381", `"2381"`, "true", `"true"`, "etcd:", `"etcd":`).Replace(clean),
		"merge":            strings.Replace(clean, "- component: etcd", "- <<: {component: etcd}", 1),
	} {
		if got, err := load(t, content); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestEmptyFileIsTheDefault(t *testing.T) {
	for _, content := range []string{"", "\ufeff", "# nothing\r\n", "---\n", "{}", "elections:\ntargets:\n"} {
		if got, err := load(t, content); err != nil || !reflect.DeepEqual(got, Exporter{}) {
			t.Errorf("%q: got %+v, %v", content, got, err)
		}
	}
}

func TestBadFileNamesItsLine(t *testing.T) {
	const etcd = "targets:\n- component: etcd\n"
	for content, want := range map[string]string{
		"elections:\n  exclud: [a]":                          `line 2: unknown key "exclud" in elections; the keys here are exclude, expect, include,`,
		"elections:\n  exclude: a":                           "line 2: exclude must be a list",
		"elections:\n  exclude:\n  - a\n  - '('":             "line 4: an item of exclude: error parsing regexp",
		"elections:\n  exclude:\n  -\n":                      "line 3: exclude has an empty item",
		"elections:\n  expect: [a/b]\n\texclude: []":         "line 3: indented with a tab",
		"elections:\n  expect: [lock]":                       `line 2: an item of expect: "lock" is not namespace/name`,
		"elections:\n  expect: [kube-node-lease/a]":          "line 2: an item of expect: kube-node-lease holds heartbeats",
		"elections:\n  names:\n    a/a: x\n    a/b: x":       `line 4: names: "x" names both a/a and a/b`,
		"elections:\n  names:\n    a/a: x/y":                 "line 3: names: \"x/y\" cannot name a/a",
		"elections:\n  legacy_namespaces: ['*']":             `line 2: an item of legacy_namespaces: "*" is no namespace`,
		"elections:\n  max_locks: 0":                         "line 2: max_locks: must be 1 or more",
		"etcd: {}\netcd: {}":                                 `line 2: mapping key "etcd" already defined at line 1`,
		"etcd:\n  metrics_ports: [2381.5]":                   "line 2: an item of metrics_ports must be a whole number",
		"etcd:\n  metrics_ports: [70000]":                    "line 2: an item of metrics_ports: 70000 is no port",
		"etcd:\u00a0{}\nrelays: []":                          "line 1: has a no-break space",
		"- a":                                                "line 1: the file must be a mapping",
		"a: b: c":                                            "line 1: mapping values are not allowed",
		"etcd: {}\n---\netcd: {}":                            "line 2: a second YAML document",
		"relays:\n- tls_config: {}":                          "line 2: an item of relays: no address",
		"relays:\n- address: a:1\n  tls_config: {ca_fil: a}": `line 3: unknown key "ca_fil" in tls_config`,

		etcd:                                   "line 2: an item of targets: no source of addresses",
		"targets:\n- component: etcdd":         `line 2: an item of targets: component is "etcdd"; use one of`,
		etcd + "  scheme: http\n  auth: token": "line 4: an item of targets: auth token needs scheme https",
		etcd + "  static_configs: [{targets: [a]}]":                           `line 3: an item of targets: "a" is not host:port`,
		etcd + "  static_configs: [{targets: ['169.254.1.1:1']}]":             "line 3: an item of targets: 169.254.1.1 is link-local",
		etcd + "  dns_sd_configs: [{names: [a], type: A}]":                    "line 3: an item of dns_sd_configs: a port is required",
		etcd + "  file_sd_configs: [{files: [a.json], refresh_interval: 0s}]": "line 3: an item of targets: refresh_interval must be above zero",
		strings.Repeat("#", maxFileBytes+1):                                   "over the limit of 1 MiB",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q:\n got %v\nwant %s", content, err, want)
		}
	}
}

func TestReload(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "c.yaml"), "elections: {max_locks: 1}")
	file, inForce, err := Open[Exporter](path)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		file.hangUp = make(chan os.Signal, 1) // one that the fake clock knows
		applied := make(chan Exporter, 10)
		go file.Follow(t.Context(), slog.New(slog.DiscardHandler), func(e Exporter) error { applied <- e; return t.Context().Err() })
		expect := func(after time.Duration, want Limit, wantErr bool) {
			t.Helper()
			time.Sleep(after)
			synctest.Wait()
			for len(applied) > 0 {
				inForce = <-applied
			}
			if inForce.Elections.MaxLocks != want || (file.Err() != nil) != wantErr {
				t.Fatalf("max_locks is %d, and the error %v", inForce.Elections.MaxLocks, file.Err())
			}
		}
		write(t, path, "") // caught between truncation and writing
		expect(pollInterval, 1, false)
		write(t, path, "elections: {max_locks: 2}")
		expect(2*pollInterval, 2, false)
		write(t, path, "elections: {max_lock: 3}")
		expect(2*pollInterval, 2, true)
		write(t, path, "elections: {max_locks: 4}")
		file.hangUp <- os.Interrupt
		expect(0, 4, false)
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		expect(2*pollInterval, 4, true)
	})
}
