MIXIN_SOURCES := $(shell find mixin -name '*sonnet')
MIXIN_RENDER = $(JSONNET) --string --create-output-dirs mixin/generate.jsonnet --multi

.PHONY: generate-mixin lint-mixin
generate: generate-mixin
lint: lint-mixin
# The chart carries a copy of the rules and dashboards.
generate-deploy: generate-mixin

generate-mixin: $(JSONNET) $(JSONNETFMT) ## Render the alerts and dashboards into mixin/generated
	$(JSONNETFMT) --in-place $(MIXIN_SOURCES)
	$(MIXIN_RENDER) mixin/generated >/dev/null

lint-mixin: $(JSONNET) $(JSONNETFMT) $(PROMTOOL) ## Check the mixin's format, its rules, and mixin/generated for drift
	@$(JSONNETFMT) --test $(MIXIN_SOURCES) || { echo 'The mixin is not formatted: run make generate.' >&2; exit 1; }
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && $(MIXIN_RENDER) "$$fresh" >/dev/null && \
		{ diff -ru mixin/generated "$$fresh" || { echo 'mixin/generated is out of date: run make generate.' >&2; exit 1; }; }
	$(PROMTOOL) check rules --lint-fatal mixin/generated/alerts.yaml
