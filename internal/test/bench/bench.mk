# These are benchmarks so that `make test` compiles them, but runs none.
ONCE := go test -v -run '^$$' -benchtime=1x -timeout=0
CONTROL_PLANE := $(addprefix $(TOOLS)/,etcd kube-apiserver kube-scheduler kube-controller-manager)

.PHONY: bench bench-limits soak

bench: $(CONTROL_PLANE) $(KUBE_STATE_METRICS) ## Measure at 5,000 nodes, beside kube-state-metrics (15 min; needs a quiet machine)
	go test -run '^$$' -bench Scrape -benchtime=3s ./internal/relay
	$(ONCE) -bench 'Cluster|Requests|RelayMemory' ./internal/test/bench

bench-limits: $(CONTROL_PLANE) ## Try each limit at ten times its size, under a memory cap
	$(ONCE) -bench Limits ./internal/test/bench

SOAK_DURATION ?= 20m
SOAK_SEED ?= 1
soak: $(CONTROL_PLANE) ## Check two replicas against etcd in a storm of faults; SOAK_DURATION=20m SOAK_SEED=1
	SOAK_DURATION=$(SOAK_DURATION) SOAK_SEED=$(SOAK_SEED) $(ONCE) -bench Soak ./internal/test/bench/soak
