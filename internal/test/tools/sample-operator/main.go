// Command sample-operator is the least that controller-runtime calls an operator: it takes a lock, and serves metrics.
package main

import (
	"flag"
	"log"
	"time"

	"github.com/go-logr/logr/funcr"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

func main() {
	namespace := flag.String("namespace", "", "The lock's namespace.")
	lock := flag.String("lock", "", "The lock's name.")
	release := flag.Bool("release", false, "Release the lock on SIGTERM.")
	metrics := flag.String("metrics", "0", "The address at which to serve metrics.")
	flag.Parse()
	ctrllog.SetLogger(funcr.New(func(prefix, args string) { log.Println(prefix, args) }, funcr.Options{}))

	m, err := manager.New(config.GetConfigOrDie(), manager.Options{
		LeaderElection: true, LeaderElectionNamespace: *namespace, LeaderElectionID: *lock, LeaderElectionReleaseOnCancel: *release,
		// Quicker than the defaults, yet slow enough to be kept on a busy machine.
		LeaseDuration: new(10 * time.Second), RenewDeadline: new(9 * time.Second), RetryPeriod: new(time.Second),
		Metrics: server.Options{BindAddress: *metrics},
	})
	if err == nil {
		err = m.Start(signals.SetupSignalHandler())
	}
	if err != nil {
		log.Fatal(err)
	}
}
