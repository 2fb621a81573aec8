package monitor

import (
	"context"
	"log/slog"

	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// etcdMonitor asks the etcd members that discovery has found.
type etcdMonitor struct{}

// newEtcdMonitor takes a function to call at each change of leader, which must not block.
func newEtcdMonitor(targets.Options, *slog.Logger, func(etcd.Handover)) *etcdMonitor {
	return &etcdMonitor{}
}

// follow takes each new list of targets.
func (*etcdMonitor) follow(context.Context, *targets.Snapshot) {}

func (*etcdMonitor) clusters() []etcd.Cluster { return nil }

// asked reports whether every member has been asked once.
func (*etcdMonitor) asked() bool { return true }
