# A release is three steps, which .github/workflows/release.yml runs on a tag:
#   make release sign publish VERSION=1.2.3 REGISTRY=registry.example.com/team

# With no flags, cosign signs as the workflow that runs it, and needs no key.
COSIGN_FLAGS ?=
RELEASE_IMAGE = $(or $(REGISTRY),$(error set REGISTRY, as in REGISTRY=registry.example.com/team))/control-plane-exporter

.PHONY: lint-workflows release sign publish
lint: lint-workflows

lint-workflows: $(TOOLS)/actionlint ## Check the workflows in .github
	$(TOOLS)/actionlint -shellcheck= -pyflakes= .github/workflows/*.yml

release: $(HELM) $(TOOLS)/syft ## As dist, with SBOMs, and a chart that names the image in REGISTRY (needs micromamba)
	$(DIST_ENV) SYFT=$(TOOLS)/syft RELEASE_IMAGE=$(RELEASE_IMAGE) deploy/dist.sh $(PLATFORMS)

sign: $(TOOLS)/cosign ## Sign the checksums in dist/ (needs micromamba)
	$(TOOLS)/cosign sign-blob --yes $(COSIGN_FLAGS) --bundle dist/sha256sums.txt.sigstore.json dist/sha256sums.txt

publish: $(HELM) $(TOOLS)/cosign ## Push and sign the image and the chart, and put dist/ in a GitHub release (needs docker, jq and gh)
	PATH='$(TOOLS)':"$$PATH" REGISTRY=$(REGISTRY) RELEASE_IMAGE=$(RELEASE_IMAGE) VERSION=$(DIST_VERSION) REVISION=$(REVISION) \
		deploy/publish.sh $(COSIGN_FLAGS)
