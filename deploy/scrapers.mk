.PHONY: generate-scrapers lint-scrapers test-scrapers
generate: generate-scrapers
lint: lint-scrapers

generate-scrapers: ## Write the examples for vmagent, the OpenTelemetry Collector and the prometheus chart
	deploy/scrapers.sh deploy/examples

lint-scrapers: ## Check those examples for drift
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && cp -R deploy/examples "$$fresh" && deploy/scrapers.sh "$$fresh/examples" && \
		{ diff -ru deploy/examples "$$fresh/examples" || { echo 'deploy/examples is out of date: run make generate.' >&2; exit 1; }; }

test-scrapers: tools $(TOOLS)/vmagent $(TOOLS)/otelcol ## Scrape a real control plane with vmagent and the OpenTelemetry Collector
	go test -count=1 -v -tags scrapers -run '^TestOtherScrapers$$' ./internal/test/consumers
