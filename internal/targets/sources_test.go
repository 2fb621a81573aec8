package targets

import (
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

func TestListenersFromFlags(t *testing.T) {
	for _, c := range []struct{ name, tag, flags, want string }{
		{component.Scheduler, "", "--bind-address=198.51.100.9 --secure_port 1", "kube-scheduler 198.51.100.9:1 direct token https://198.51.100.9:1"},
		{component.Scheduler, "", "--bind-address=::1", "kube-scheduler .1:10259 none token https://.1:10259 loopback"},
		{component.Scheduler, "v1.22.0", "--bind-address=127.0.0.1", "kube-scheduler .1:10259 direct none http://.1:10251"},
		{component.Scheduler, "v1.22.0", "--bind-address=127.0.0.1 --port=0", "kube-scheduler .1:10259 none token https://.1:10259 loopback"},
		{component.Scheduler, "v1.22.0", "", "kube-scheduler .1:10259 direct token https://.1:10259"},
		{component.Scheduler, "v1.12.0", "--address=127.0.0.1", "kube-scheduler .1:10251 none none http://.1:10251 loopback"},
		{component.ControllerManager, "v1.22.0@sha256:1", "--bind-address=127.0.0.1 --port=10252", "kube-controller-manager .1:10257 none token https://.1:10257 loopback"},
		{component.ControllerManager, "v1.19.0", "--secure-port=0", "kube-controller-manager .1:10252 direct none http://.1:10252"},
		{component.ControllerManager, "v1.30.0", "--secure-port=0", ""},
		{component.Scheduler, "", "--bind-address=169.254.169.254", ""},
		{component.Etcd, "", "", "kube-etcd .1:2379 none none http://.1:2379 loopback"},
		{component.Etcd, "", "--listen-client-urls=http://0.0.0.0:4001", "kube-etcd .1:4001 direct none http://.1:4001"},
		{component.Etcd, "", "--listen-client-urls=https://[::]:2379 --listen-client-http-urls=https://127.0.0.1:2382", "kube-etcd .1:2379 none client-cert https://.1:2382 loopback"},
		{component.Etcd, "", "--listen-client-urls=https://[::]:2379 --listen-metrics-urls=https://[::]:1,http://127.0.0.1:2,http://[::]:3", "kube-etcd .1:2379 direct none http://.1:3"},
		{component.Etcd, "", "--config-file=/etc/etcd.yaml --listen-metrics-urls=http://0.0.0.0:1", "kube-etcd .1:2379 direct client-cert https://.1:2379"},
	} {
		t.Run(c.name+" "+c.tag+" "+c.flags, func(t *testing.T) {
			f, p := newFixture(1), staticPod(1, c.name, c.flags)
			p.Spec.Containers[0].Image = "example.invalid:5000/image:" + c.tag
			f.run(p)
			if f.expect(t, slices.DeleteFunc([]string{c.want}, func(s string) bool { return s == "" })...); c.want == "" && !f.noted("is not listed") {
				t.Errorf("explained by %v", f.last.Notes)
			}
		})
	}
}

func TestDualStack(t *testing.T) {
	f := newFixture(1)
	f.objects[0].Status.Addresses = append(f.objects[0].Status.Addresses, corev1.NodeAddress{Type: corev1.NodeInternalIP, Address: "2001:DB8::1"})
	f.run(staticPod(1, component.Scheduler, ""))
	f.expect(t, "kube-scheduler .1:10259 direct token https://.1:10259")
	f.options.IPFamily = "ipv6"
	f.expect(t, "kube-scheduler [2001:db8::1]:10259 direct token https://[2001:db8::1]:10259")
}

func TestEtcdServers(t *testing.T) {
	f := newFixture(2)
	f.probed["store.example.com"] = probe.Result{Addresses: []string{"192.0.2.9"}}
	f.probed["metadata.example.com"] = probe.Result{Addresses: []string{"169.254.169.254"}}
	f.run(
		staticPod(1, component.APIServer, "--etcd-servers=https://127.0.0.1:2379,https://cp2:2379,https://192.0.2.9:2379,unix:///run/kine,http://metadata.example.com:80 "+
			"--etcd-servers-overrides=coordination.k8s.io/leases#http://192.0.2.8:1,/events#http://192.0.2.8:1 --etcd-servers-overrides=/pods#https://cp2:2379"),
		staticPod(2, component.APIServer, "--etcd-servers=https://127.0.0.1:2379,https://store.example.com:2379"),
	)
	f.expect(t,
		"kube-etcd .1:2379 none client-cert https://.1:2379 loopback",
		"kube-etcd .2:2379 direct client-cert https://.2:2379",
		"kube-etcd .9:2379 direct client-cert https://.9:2379",
		"kube-etcd-events .8:1 direct none http://.8:1")
}

func TestBalancerIsNoMember(t *testing.T) {
	balanced := func() *fixture {
		f := newFixture(1)
		f.run(staticPod(1, component.APIServer, "--etcd-servers=https://192.0.2.100:2379"))
		return f
	}
	f := balanced()
	f.run(staticPod(1, component.Etcd, "--listen-client-urls=https://0.0.0.0:2379"))
	f.expect(t, "kube-etcd .1:2379 direct client-cert https://.1:2379")
	f = balanced()
	f.etcdMetrics = []netaddr.Endpoint{{Host: "192.0.2.7", Port: 2381}}
	f.expect(t, "kube-etcd .7:2379 direct none http://.7:2381")
	f = balanced()
	f.relayOn(1, 7)
	f.expect(t, "kube-etcd .7:2379 relay token https://.1:10291/metrics/kube-etcd/7")
}

func TestKubeadmConfig(t *testing.T) {
	for written, want := range map[string][]string{
		"apiServer: {extraArgs: {etcd-servers-overrides: '/events#http://192.0.2.8:1'}}\netcd: {external: {endpoints: ['https://192.0.2.7:2379']}}": {
			"kube-etcd .7:2379 direct client-cert https://.7:2379", "kube-etcd-events .8:1 direct none http://.8:1",
		},
		"apiServer: {extraArgs: [{name: v, value: '2'}]}\netcd: {external: {endpoints: ['https://192.0.2.7:2379'], httpEndpoints: ['https://192.0.2.7:2382']}}": {
			"kube-etcd .7:2379 direct client-cert https://.7:2382",
		},
		"etcd: {local: {}}": nil,
		"{cut":              nil,
	} {
		f := newFixture(1)
		f.kubeadm, _ = reduceKubeadmConfig(&corev1.ConfigMap{Data: map[string]string{"ClusterConfiguration": written}})
		f.expect(t, want...)
	}
}

func TestFlagz(t *testing.T) {
	pages := []string{`{"flags":{"etcd-servers":"[http://192.0.2.7:1,http://[2001:db8::1]:2]","etcd-servers-overrides":"[]"}}`}
	for _, separator := range []string{":", ": ", "=", " "} {
		pages = append(pages, "\nkube-apiserver flagz\nWarning: text\n\netcd-servers"+separator+"[http://192.0.2.7:1,http://[2001:db8::1]:2]\netcd-servers-overrides"+separator+"[]\n")
	}
	for _, page := range pages {
		f := newFixture(0)
		f.flagz = parseFlagz([]byte(page))
		f.expect(t, "kube-etcd .7:1 direct none http://.7:1", "kube-etcd [2001:db8::1]:2 direct none http://[2001:db8::1]:2")
	}
}

func TestK3sArguments(t *testing.T) {
	f := newFixture(0)
	f.node(1, "control-plane").Annotations["k3s.io/node-args"] = `["server","--disable-etcd","--disable-controller-manager","true",
		"--kube-scheduler-arg","bind-address=0.0.0.0","--kube-scheduler-arg","--secure-port=1"]`
	f.node(2, "etcd").Annotations["k3s.io/node-args"] = `["server","--disable-scheduler","--etcd-expose-metrics"]`
	f.node(3, "etcd").Annotations["k3s.io/node-args"] = `["server","--etcd-expose-metrics","false"]`
	f.node(4).Annotations["k3s.io/node-args"] = `["server"]`
	f.expect(t,
		"kube-scheduler .1:1 direct token https://.1:1",
		"kube-etcd .2:2379 direct none http://.2:2381",
		"kube-etcd .3:2379 none none http://.3:2381 loopback")
	if first := f.last.Targets[0]; !first.Elects() || !first.SharedRegistry {
		t.Errorf("got %+v", first)
	}
}

func TestK3sElectsUnlessOnSQLite(t *testing.T) {
	for env, unelected := range map[string]bool{"{}": true, `{"K3S_DATASTORE_ENDPOINT":"********"}`: false} {
		f := newFixture(1)
		f.objects[0].Annotations = map[string]string{"k3s.io/node-args": `["server"]`, "k3s.io/node-env": env}
		if got := f.refresh().Targets[0]; got.Unelected() != unelected {
			t.Errorf("%s: got %+v", env, got)
		}
	}
}

func TestTalosMovesHTTP(t *testing.T) {
	f := newFixture(1)
	f.objects[0].Status.NodeInfo.OSImage = "Talos (v1.14.0)"
	f.expect(t, "kube-etcd .1:2379 direct client-cert https://.1:2383")
}

func TestHiddenFlagsYieldToAProbe(t *testing.T) {
	f := newFixture(0)
	f.k0sMembers = []k0sMember{{"ctl", "192.0.2.1"}}
	f.probed["192.0.2.1:10259"], f.probed["192.0.2.1:2381"] = probe.Result{Answered: true}, probe.Result{Answered: true}
	f.expect(t,
		"kube-scheduler .1:10259 direct token https://.1:10259",
		"kube-controller-manager .1:10257 none token https://.1:10257 loopback",
		"kube-etcd .1:2379 direct none http://.1:2381")
}

func TestCloudMarksCountOnlyWithNoControlPlaneNode(t *testing.T) {
	f := newFixture(0)
	n := f.node(1)
	n.Status.NodeInfo.KubeletVersion = "v1.33.0-eks-1"
	if got := f.refresh(); got.Distribution.Name != "eks" || !strings.Contains(got.Notes[0].Cause, "EKS hides") {
		t.Errorf("got %s, %v", got.Distribution.Name, got.Notes)
	}
	n.Labels[rolePrefix+"control-plane"] = ""
	if got := f.refresh().Distribution.Name; got != "unknown" {
		t.Errorf("got %s", got)
	}
}

func TestEKSIsScrapedThroughEachAPIServer(t *testing.T) {
	f := newFixture(0)
	f.eksServes, f.apiEndpoints = []string{component.ControllerManager}, []netaddr.Endpoint{{Host: "192.0.2.1", Port: 443}, {Host: "192.0.2.2", Port: 443}}
	f.fail("192.0.2.1:443") // it is never probed
	f.expect(t,
		"kube-controller-manager .1:443 apiserver token https://.1:443/apis/metrics.eks.amazonaws.com/v1/kcm/container",
		"kube-controller-manager .2:443 apiserver token https://.2:443/apis/metrics.eks.amazonaws.com/v1/kcm/container")
}

func TestConfiguredTargets(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, component.Etcd, "--listen-client-urls=https://0.0.0.0:2379"))
	for _, labels := range []model.LabelSet{
		{"__address__": "192.0.2.1:9000"}, {"__address__": "192.0.2.2:1", "zone": "a"}, {"__address__": "192.0.2.2:2"}, {"__address__": "192.0.2.2:2"},
		{"__address__": "192.0.2.3:1", "job": "kube-etcd-events"}, {"__address__": "no-port"}, {"__address__": "[fe80::1]:1"},
	} {
		f.configured = append(f.configured, configuredTarget{&config.Targets{Component: component.Etcd}, labels})
	}
	f.configured = append(f.configured, configuredTarget{&config.Targets{Component: component.Scheduler, Auth: component.AuthToken}, model.LabelSet{"__address__": "192.0.2.4:1", "__scheme__": "http"}})
	f.expect(t,
		"kube-etcd .1:2379 direct none http://.1:9000",
		"kube-etcd .2:1 direct none http://.2:1",
		"kube-etcd .2:2 direct none http://.2:2",
		"kube-etcd-events .3:1 direct none http://.3:1")
	if labels := f.last.Targets[1].Group().Labels; labels["zone"] != "" || labels[component.MetaPrefix+"label_zone"] != "a" || len(f.last.Notes) != 3 {
		t.Errorf("got %v, and notes %v", labels, f.last.Notes)
	}
}

func TestLoopbackNamesItsSetting(t *testing.T) {
	for label, want := range map[string]string{
		"":                     "scheduler.extraArgs of the ClusterConfiguration",
		"minikube.k8s.io/name": "--extra-config=scheduler.bind-address=0.0.0.0",
		"rke2.io/hostname":     `kube-scheduler-arg: ["bind-address=0.0.0.0"] in /etc/rancher/rke2/config.yaml`,
	} {
		f := newFixture(1)
		f.objects[0].Labels[label] = "x"
		f.run(staticPod(1, component.Scheduler, "--bind-address=127.0.0.1"))
		if got := f.refresh().Targets[0]; got.Cause != "kube-scheduler on cp1 listens only on 127.0.0.1:10259." || !strings.HasPrefix(got.Fix, "Turn on the relay with the chart's value `relay.enabled=true`, or ") || !strings.Contains(got.Fix, want) {
			t.Errorf("got %q and %q", got.Cause, got.Fix)
		}
	}
}
