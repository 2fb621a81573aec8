package lab

// ControlPlaneOptions says how many of each component to run, on cp1 and up.
type ControlPlaneOptions struct {
	Etcd               EtcdOptions
	Schedulers         int
	ControllerManagers int
	// ElectorFlags go to each scheduler and controller-manager.
	ElectorFlags []string
	APIFlags     []string
}

// ControlPlane looks like kubeadm's with etcd as host processes: every host is
// a Node, and every component but etcd has a mirror pod.
type ControlPlane struct {
	API                *APIServer
	Etcd               *Etcd
	Schedulers         []*Component
	ControllerManagers []*Component
}

// StartControlPlane starts a control plane whose one API server is on cp1.
func (l *Lab) StartControlPlane(options ControlPlaneOptions) *ControlPlane {
	l.t.Helper()
	etcd := l.StartEtcd(options.Etcd)
	api := l.StartAPIServer(l.Host(1), etcd, options.APIFlags...)
	plane := &ControlPlane{API: api, Etcd: etcd}
	for _, host := range l.Hosts(max(len(etcd.Members), options.Schedulers, options.ControllerManagers)) {
		api.AddNode(host)
	}
	api.AddMirrorPod(api.Component)
	for _, host := range l.Hosts(options.Schedulers) {
		scheduler := api.StartScheduler(host, options.ElectorFlags...)
		api.AddMirrorPod(scheduler)
		plane.Schedulers = append(plane.Schedulers, scheduler)
	}
	for _, host := range l.Hosts(options.ControllerManagers) {
		manager := api.StartControllerManager(host, options.ElectorFlags...)
		api.AddMirrorPod(manager)
		plane.ControllerManagers = append(plane.ControllerManagers, manager)
	}
	return plane
}
