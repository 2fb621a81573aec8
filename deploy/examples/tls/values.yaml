# Values for deploy/chart, with the Secrets that secrets.sh prints.
tls:
  enabled: true
  existingSecrets:
    exporter: control-plane-exporter-exporter-tls
    relay: control-plane-exporter-relay-tls
    kubeProxy: control-plane-exporter-kube-proxy-tls
    scraper: control-plane-exporter-scraper-tls
