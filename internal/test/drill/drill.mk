STATES ?= 100
SEED ?= 1
OLD_ETCD := $(call conda,etcd=3.4.16)

.PHONY: drill test-old-etcd

drill: $(TOOLS)/etcd $(TOOLS)/kube-apiserver ## Stage faults, ask can-stop, and really stop the Node; STATES=100 SEED=1 (40 min; needs strace)
	DRILL_STATES=$(STATES) DRILL_SEED=$(SEED) go test -count=1 -timeout=0 -v -run '^TestDrill$$' ./internal/test/drill

test-old-etcd: $(OLD_ETCD)/.done $(TOOLS)/etcd $(TOOLS)/kube-apiserver ## Stage hung disks, alarms and learners on etcd 3.4 (needs micromamba and strace)
	OLD_ETCD='$(OLD_ETCD)/bin/etcd' go test -count=1 -timeout=20m -v -tags versions -run '^TestOldEtcd$$' ./internal/test/drill
