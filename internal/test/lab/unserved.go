package lab

// AddUnservedElectors publishes a scheduler and a controller-manager that have no port. A relay on that
// host then does not try their default ports on 127.0.0.1, which belong to no lab.
func (a *APIServer) AddUnservedElectors(host Host) {
	a.lab.t.Helper()
	for _, name := range []string{"kube-scheduler", "kube-controller-manager"} {
		a.AddMirrorPod(&Component{Name: name, Host: host, Process: &Process{Command: Command{Args: []string{"--secure-port=0"}}}})
	}
}
