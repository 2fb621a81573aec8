package deploy

import (
	"path"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestEtcdKeyMounts(t *testing.T) {
	override := []corev1.Capability{"DAC_OVERRIDE"}
	const (
		rancherNeeds = "server-ca.crt client.crt client.key"
		rancherHides = "server-ca.key peer-ca.key peer-server-client.key"
		kubeadmNeeds = "etcd/ca.crt apiserver-etcd-client.crt apiserver-etcd-client.key"
	)
	for _, c := range []struct {
		value, directory, needed, hidden string
		capabilities                     []corev1.Capability
	}{
		{"enabled=true", "/etc/kubernetes/pki", kubeadmNeeds, "ca.key sa.key apiserver.key apiserver-kubelet-client.key " +
			"front-proxy-ca.key front-proxy-client.key etcd/ca.key etcd/server.key etcd/peer.key etcd/healthcheck-client.key", nil},
		{"preset=kubespray", "/etc/ssl/etcd/ssl", "ca.pem node-cp1.pem node-cp1-key.pem", "", override},
		{"preset=kops", "/srv/kubernetes/kube-apiserver", "etcd-ca.crt etcd-client.crt etcd-client.key",
			"server.key service-account.key kubelet-api.key apiserver-aggregator.key encryptionconfig.yaml", nil},
		{"preset=k3s", "/var/lib/rancher/k3s/server/tls/etcd", rancherNeeds, rancherHides, nil},
		{"preset=rke2", "/var/lib/rancher/rke2/server/tls/etcd", rancherNeeds, rancherHides, nil},
		{"preset=talos", "/system/secrets/kubernetes/kube-apiserver", "etcd-client-ca.crt etcd-client.crt etcd-client.key",
			"service-account.key apiserver.key apiserver-kubelet-client.key front-proxy-client.key encryptionconfig.yaml", override},
		{"preset=k0s", "/var/lib/k0s/pki", kubeadmNeeds, "ca.key sa.key admin.key admin.conf konnectivity.conf server.key etcd/ca.key", override},
		{"directories[0].path=/own keys", "/own keys", "client.key", "", nil},
		{"directories[0].path=/keys,relay.etcdCerts.directories[0].foreignOwner=true", "/keys", "client.key", "", override},
	} {
		t.Run(c.value, func(t *testing.T) {
			pod := relayPod(t, render(t, withRelay, withKeys, "--set=relay.etcdCerts."+c.value)).Spec
			container := pod.Containers[0]
			for file := range strings.FieldsSeq(c.needed) {
				equal(t, "shows "+file, showsHostFile(t, pod, path.Join(c.directory, file)), true)
			}
			for file := range strings.FieldsSeq(c.hidden) {
				equal(t, "shows "+file, showsHostFile(t, pod, path.Join(c.directory, file)), false)
			}
			equal(t, "flag", slices.Contains(container.Args, "--relay.pki-dir="+c.directory), true)
			equal(t, "user", pod.SecurityContext.RunAsUser, new(int64(0)))
			equal(t, "capabilities", container.SecurityContext.Capabilities.Add, c.capabilities)
		})
	}
}

// showsHostFile reports whether the deepest mount over a path is the host's own, which must be read-only.
func showsHostFile(t *testing.T, pod corev1.PodSpec, file string) bool {
	t.Helper()
	var deepest corev1.VolumeMount
	for _, mount := range pod.Containers[0].VolumeMounts {
		if strings.HasPrefix(file+"/", mount.MountPath+"/") && len(mount.MountPath) > len(deepest.MountPath) {
			deepest = mount
		}
	}
	shows := slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool {
		return v.Name == deepest.Name && v.HostPath != nil && v.HostPath.Path == deepest.MountPath
	})
	if shows && !deepest.ReadOnly {
		t.Errorf("%s is writable", deepest.MountPath)
	}
	return shows
}
