version: "2"
run:
  build-tags: [cluster, disruptive, operator, consumers, scrapers, versions]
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
            - {pkg: github.com/control-plane-exporter/control-plane-exporter/internal/test, desc: "that is for tests only"}
        readers-know-no-other:
          files: ["**/internal/election/*.go", "**/internal/workloads/*.go", "**/internal/targets/*.go", "**/internal/etcd/*.go", "**/internal/nodes/*.go", "**/internal/checks/*.go", "**/internal/autoscaler/*.go", "**/internal/history/*.go", "**/internal/guard/*.go", "!$test"]
          deny:
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/election$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/workloads$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/targets$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/etcd$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/checks$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/nodes$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/autoscaler$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/history$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/view$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/cause$", desc: "internal/monitor joins the readers"}
            - {pkg: "github.com/control-plane-exporter/control-plane-exporter/internal/monitor$", desc: "internal/monitor joins the readers"}
        relay-stands-alone:
          files: ["**/internal/relay/**", "!$test"]
          deny:
            - {pkg: github.com/control-plane-exporter/control-plane-exporter/discovery, desc: "discovery is the API for other modules"}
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
