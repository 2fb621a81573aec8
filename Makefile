.DEFAULT_GOAL := help
export CGO_ENABLED := 0
# Its cache holds the paths of the checkout that filled it, and misses each nolint comment once that is gone.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
REVISION ?= $(shell git rev-parse HEAD 2>/dev/null || echo unknown)
LDFLAGS := -s -w -X github.com/prometheus/common/version.Version=$(VERSION) \
	-X github.com/prometheus/common/version.Revision=$(REVISION)
BINARY := $(CURDIR)/bin/control-plane-exporter
BUILD_TAGS := cluster,disruptive,operator,consumers,scrapers,versions
# The race detector needs a C compiler.
RACE ?= $(if $(shell command -v $$(go env CC)),-race)
GO_TEST := CGO_ENABLED=$(if $(RACE),1,0) go test $(RACE) -count=1 -timeout=20m

include internal/test/tools/tools.mk

.PHONY: help build generate lint lint-go test-short test test-consumers test-versions demo

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z][a-z0-9-]*:.*## / {printf "  %-20s %s\n", $$1, $$2}' $(MAKEFILE_LIST) | sort

build: ## Build bin/control-plane-exporter
	go build -ldflags '$(LDFLAGS)' -o $(BINARY) ./cmd/control-plane-exporter

generate: ## Rewrite every generated file

lint: lint-go ## Check style, formatting, go.mod and generated files

lint-go: $(GOLANGCI_LINT)
	go mod tidy -diff
	go vet -tags $(BUILD_TAGS) ./...
	$(GOLANGCI_LINT) run

test-short: ## Run the tests that need only Go, in seconds
	go test -short ./...

# The drill runs alone: beside the end-to-end tests, two cores cannot start its API servers in time.
test: tools ## Run the unit tests, and the end-to-end tests on real programs
	$(GO_TEST) $$(go list ./... | grep -v /internal/test/drill)
	$(GO_TEST) ./internal/test/drill

# Only the tests in files with the tag: the others of their packages ran in `test`.
CONSUMER_FILES = $(shell grep -rl --include='*_test.go' '^//go:build consumers' cmd collector discovery internal)
test-consumers: tools ## Run the tests that need system packages (see .ci/run)
	$(GO_TEST) -tags consumers \
		-run "^($$(sed -n 's/^func \(Test[A-Za-z0-9_]*\)(t .*/\1/p' $(CONSUMER_FILES) | paste -sd '|'))$$" \
		$(addprefix ./,$(sort $(dir $(CONSUMER_FILES))))

OLD_KUBERNETES := $(foreach v,1.17.5 1.22.4 1.34.3,$(call conda,kubernetes-server=$(v)))
test-versions: ## Run a failover on Kubernetes 1.17, 1.22, 1.34 and 1.37 (needs micromamba)
test-versions: $(addsuffix /.done,$(OLD_KUBERNETES) $(KUBERNETES_FROM_SOURCE)) $(TOOLS)/etcd
	KUBERNETES_DIRS='$(call bin_path,$(OLD_KUBERNETES) $(KUBERNETES_FROM_SOURCE))' \
		go test -count=1 -timeout=20m -v -tags versions -run '^TestVersions$$' ./internal/test/e2e

DEMO_SECONDS ?= 0
demo: $(addsuffix /.done,$(DEMO_SETS)) ## Show handovers and their causes on a real local control plane; DEMO_SECONDS=120 ends by itself
	@echo "Building the exporter and the demo (the first time, about a minute on two cores)"
	@go build -o .cache/demo/ ./cmd/control-plane-exporter ./internal/test/demo
	@LAB_PATH='$(CURDIR)/.cache/demo:$(call bin_path,$(DEMO_SETS))' \
		exec .cache/demo/demo -duration=$(DEMO_SECONDS)s

-include deploy/deploy.mk
-include deploy/release.mk
-include deploy/scrapers.mk
-include mixin/mixin.mk
-include internal/test/bench/bench.mk
-include internal/test/drill/drill.mk
