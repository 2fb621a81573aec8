# Values for deploy/chart, installed in Prometheus' namespace: they give
# Prometheus' service account the exporter's rights, and start no exporter.
replicas: 0
serviceAccount:
  existingName: prometheus
scraper:
  namespace: monitoring
# Prometheus' other jobs may send that account's token to their targets, so it gets no right to write.
history:
  enabled: false
