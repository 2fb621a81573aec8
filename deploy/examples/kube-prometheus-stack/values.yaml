# Values for deploy/chart beside kube-prometheus-stack. The install's notes
# print the values that the stack needs in turn.
kubePrometheusStack:
  enabled: true
  # The stack's release, as `helm list --all-namespaces` names it.
  release: kube-prometheus-stack
  # If you route by namespace, this gives one to the alerts that have none.
  # alertLabels:
  #   namespace: '{{ or $labels.namespace "kube-system" }}'

# Turn this off on a managed cluster, which has no control-plane nodes.
relay:
  enabled: true
