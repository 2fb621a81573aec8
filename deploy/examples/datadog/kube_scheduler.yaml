# Datadog's own check, through the relay: conf.d/kube_scheduler.d/relay.yaml of the Agent.
# It matches the same pods as relay.yaml beside this file.
ad_identifiers: [control-plane-relay]
init_config: {}
instances:
  - prometheus_url: https://%%host%%:10291/metrics/kube-scheduler
    bearer_token_auth: true
    bearer_token_path: /etc/mount-secret/control-plane-exporter-scraper/token
    # The relay signs its own serving certificate.
    ssl_verify: false
