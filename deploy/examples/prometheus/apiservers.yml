# Scrapes the API servers, as the job "apiserver". Kubernetes discovery drops a dead
# one, but /sd keeps it, so its `up` goes to 0. Use this in place of your job for them.
# With tls.enabled, give the list an https URL and the exporter's tls_config of prometheus-tls.yml.
scrape_configs:
  - job_name: control-plane-apiservers
    http_sd_configs:
      - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=kube-apiserver&route=direct
        refresh_interval: 15s
        follow_redirects: false
    scheme: https
    follow_redirects: false
    authorization:
      credentials_file: /etc/mount-secret/control-plane-exporter-scraper/token
    tls_config:
      ca_file: /etc/mount-secret/control-plane-exporter-scraper/ca.crt
      server_name: kubernetes.default.svc
    relabel_configs:
      # A forged list could otherwise choose plain HTTP.
      - target_label: __scheme__
        replacement: https
