# Pinned programs. Each set is fetched or built once, into the user's cache, and
# linked into .cache/bin, where the Makefile and internal/test/lab look for it.
# Go modules pin theirs in the go.mod beside this file; conda-forge's are here.

TOOL_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/control-plane-exporter
# `make MICROMAMBA=` builds everything from Go modules.
MICROMAMBA ?= $(shell command -v micromamba)
TOOLS := $(CURDIR)/.cache/bin

GET_TOOL := MICROMAMBA='$(MICROMAMBA)' sh internal/test/tools/get.sh '$(TOOL_CACHE)'

# $(call module,NAME) and $(call conda,PACKAGE=VERSION) name a set's folder.
module = $(TOOL_CACHE)/go/$(1)-$(firstword $(shell cat internal/test/tools/$(1)/go.mod $(wildcard internal/test/tools/$(1)/*.go) | cksum))
conda = $(TOOL_CACHE)/conda/$(subst =,-,$(1))
either = $(if $(MICROMAMBA),$(call conda,$(1)),$(call module,$(2)))
# $(call bin_path,SETS) is a list in the form of PATH.
bin_path = $(subst $() ,:,$(addsuffix /bin,$(1)))

KUBERNETES_FROM_SOURCE := $(call module,kubernetes)
KUBERNETES_SET := $(call either,kubernetes-server=1.34.3,kubernetes)
ETCD_SET := $(call module,etcd)
PROMETHEUS_SET := $(call module,prometheus)
# The demo takes these older builds, since they are there in seconds.
DEMO_SETS := $(KUBERNETES_SET) $(call either,etcd=3.4.16,etcd) $(call either,prometheus=2.34.0,prometheus)

$(TOOL_CACHE)/conda/%/.done:
	@$(GET_TOOL) conda $*
$(TOOL_CACHE)/go/%/.done:
	@$(GET_TOOL) go $*
.PRECIOUS: $(TOOL_CACHE)/conda/%/.done $(TOOL_CACHE)/go/%/.done

# $(call link,SET,PROGRAMS) relinks on every run, so that a link follows its pin.
define link
$(addprefix $(TOOLS)/,$(2)): $(1)/.done FORCE
	@mkdir -p $(TOOLS) && { [ "$$$$(readlink $$@)" = $(1)/bin/$$(@F) ] || ln -sf $(1)/bin/$$(@F) $$@; }
endef
.PHONY: FORCE
$(eval $(call link,$(KUBERNETES_SET),kube-apiserver kube-scheduler kube-controller-manager))
$(eval $(call link,$(ETCD_SET),etcd etcdutl))
$(eval $(call link,$(PROMETHEUS_SET),prometheus promtool))
$(eval $(call link,$(call module,alertmanager),alertmanager amtool))
$(eval $(call link,$(call module,jsonnet),jsonnet jsonnetfmt))
$(eval $(call link,$(call module,sample-operator),sample-operator))
$(eval $(call link,$(call module,kube-state-metrics),kube-state-metrics))
$(eval $(call link,$(call module,prometheus-operator),operator))
$(eval $(call link,$(call either,kubernetes-helm=4.2.0,helm),helm))
$(eval $(call link,$(call either,golangci-lint=2.12.2,golangci-lint),golangci-lint))
$(eval $(call link,$(call either,actionlint=1.7.12,actionlint),actionlint))
$(eval $(call link,$(call module,vmagent),vmagent))
$(eval $(call link,$(call module,otelcol),otelcol))
$(eval $(call link,$(call conda,syft=1.44.0),syft))
$(eval $(call link,$(call conda,cosign=3.0.4),cosign))

# Use one as a prerequisite, and as the command.
GOLANGCI_LINT := $(TOOLS)/golangci-lint
HELM := $(TOOLS)/helm
JSONNET := $(TOOLS)/jsonnet
JSONNETFMT := $(TOOLS)/jsonnetfmt
KUBE_STATE_METRICS := $(TOOLS)/kube-state-metrics
PROMTOOL := $(TOOLS)/promtool

.PHONY: tools
tools: ## Fetch or build the programs that the tests start
tools: $(addprefix $(TOOLS)/,kube-apiserver kube-scheduler kube-controller-manager \
	etcd etcdutl prometheus promtool alertmanager amtool helm jsonnet sample-operator)

.PHONY: lint-sample-operator
lint: lint-sample-operator
lint-sample-operator: $(GOLANGCI_LINT)
	cd internal/test/tools/sample-operator && go mod tidy -diff && $(GOLANGCI_LINT) run
