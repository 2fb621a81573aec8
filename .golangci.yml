version: "2"
run:
  build-tags: [cluster, consumers, versions]
  allow-serial-runners: true
linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gochecknoinits
    - gocritic
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - sloglint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        small-binary:
          files: ["!$test", "!**/internal/test/**"]
          deny:
            - {pkg: k8s.io/client-go/kubernetes, desc: "the full clientset doubles the binary; use internal/kube"}
            - {pkg: k8s.io/client-go/informers, desc: "the informer factory doubles the binary; use internal/kube"}
            - {pkg: github.com/control-plane-exporter/control-plane-exporter/internal/test/lab, desc: "the lab is for tests"}
        discovery-knows-no-election:
          files: ["**/discovery/*.go"]
          deny:
            - {pkg: github.com/control-plane-exporter/control-plane-exporter/internal/election, desc: "the views join the two"}
        election-knows-no-discovery:
          files: ["**/internal/election/*.go"]
          deny:
            - {pkg: github.com/control-plane-exporter/control-plane-exporter/discovery, desc: "the views join the two"}
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
