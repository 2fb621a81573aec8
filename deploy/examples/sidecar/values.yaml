# Values for deploy/chart, installed in Prometheus' namespace: they give
# Prometheus' service account the exporter's rights, and start no exporter.
replicas: 0
serviceAccount:
  existingName: prometheus
# Prometheus sends that account's token to its targets, so it gets no right to write.
history:
  enabled: false
