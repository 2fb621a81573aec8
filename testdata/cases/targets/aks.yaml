about: AKS hides the control plane. Any worker shows which cloud it is.
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: aks-pool-0, labels: {kubernetes.azure.com/cluster: shop}}, status: {addresses: [{type: InternalIP, address: 192.0.2.21}]}}
targets: []
metrics:
  - control_plane_cluster_info{distribution="aks",managed="true"} 1
absent:
  - control_plane_has_leader
