# Values for deploy/chart, installed in Prometheus' namespace: they give
# Prometheus' service account the exporter's rights, and start no exporter.
replicas: 0
serviceAccount:
  existingName: prometheus
