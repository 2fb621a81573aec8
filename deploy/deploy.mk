# A chart's version must be semantic, which `git describe` need not be.
CHART_VERSION := $(shell sed -n 's/^appVersion: //p' deploy/chart/Chart.yaml)
DIST_VERSION := $(if $(filter file,$(origin VERSION)),$(CHART_VERSION),$(VERSION))
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# The krew manifest names these. A GitHub workflow sets GITHUB_REPOSITORY to its own.
GITHUB_REPOSITORY ?= control-plane-exporter/control-plane-exporter
HOMEPAGE ?= https://github.com/$(GITHUB_REPOSITORY)
DOWNLOAD_URL ?= $(HOMEPAGE)/releases/download/v$(DIST_VERSION)
DIST_ENV = HELM=$(HELM) VERSION=$(DIST_VERSION) REVISION=$(REVISION) HOMEPAGE='$(HOMEPAGE)' DOWNLOAD_URL='$(DOWNLOAD_URL)'

.PHONY: generate-deploy lint-deploy dist test-cluster test-operator
generate: generate-deploy
lint: lint-deploy

generate-deploy: $(HELM) ## Copy the mixin and examples into the chart, and render deploy/manifests
	HELM=$(HELM) deploy/generate.sh deploy

lint-deploy: $(HELM) ## Check the chart, and its copies and deploy/manifests for drift
	$(HELM) lint --strict --quiet deploy/chart
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && cp -R deploy "$$fresh" && \
		HELM=$(HELM) deploy/generate.sh "$$fresh/deploy" && \
		{ diff -ru deploy "$$fresh/deploy" || { echo 'deploy/ is out of date: run make generate.' >&2; exit 1; }; }

dist: $(HELM) ## Write archives, a krew manifest, the packaged chart and checksums to dist/
	$(DIST_ENV) deploy/dist.sh $(PLATFORMS)

# The pinned Prometheus and Debian's are built without Kubernetes discovery, which kube-proxy's job needs.
FULL_PROMETHEUS_SET := $(call conda,prometheus=2.34.0)
$(TOOLS)/prometheus-full: $(FULL_PROMETHEUS_SET)/.done
	@mkdir -p $(TOOLS) && ln -sf $(FULL_PROMETHEUS_SET)/bin/prometheus $@

# BREAK=1 adds the tests that stop components and cut nodes off. They need NODE_COMMAND,
# a program of yours that takes `on NODE ARGS...` (as root), `cut NODE` and `mend NODE`.
# They also need kubectl and ansible-playbook on the PATH, and Python on the nodes.
RUN ?= ^TestCluster
test-cluster: $(HELM) $(TOOLS)/prometheus $(if $(MICROMAMBA),$(TOOLS)/prometheus-full) ## Install the chart on a real cluster and scrape it: KUBECONFIG=FILE IMAGE=NAME:TAG
	KUBECONFIG='$(abspath $(KUBECONFIG))' IMAGE='$(IMAGE)' VALUES='$(abspath $(VALUES))' NODE_COMMAND='$(NODE_COMMAND)' \
		UPGRADE_FROM='$(abspath $(UPGRADE_FROM))' \
		go test -count=1 -timeout=90m -v -tags 'cluster $(if $(filter 1,$(BREAK)),disruptive)' -run '$(RUN)' ./internal/test/deploy

test-operator: tools $(TOOLS)/operator ## Run the real Prometheus Operator on the chart's objects, and scrape with its config
	go test -count=1 -timeout=20m -v -tags operator -run '^TestOperator$$' ./internal/test/deploy
