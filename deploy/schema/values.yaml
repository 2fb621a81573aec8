# The source of deploy/chart/values.schema.json. An object that lists its
# properties takes no others. main.go adds `config`. The definitions are only anchors.
definitions:
  - &string {type: string}
  - &boolean {type: boolean}
  - &object {type: object}
  - &objects {type: array, items: *object}
  - &stringList {type: array, items: *string}
  - &strings {type: object, additionalProperties: *string}
  - &count {type: integer, minimum: 0}
  - &port {type: integer, minimum: 1, maximum: 65535}
  - &duration {type: string, pattern: "^([0-9]+(ms|[smhdwy]))*$"}
  - &name {type: string, pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"}
  - &files {type: array, items: {type: string, pattern: "^[^/]"}}
  - &account
    create: *boolean
    name: *string
    annotations: *strings
    labels: *strings
  - &scrape
    labels: *strings
    interval: *duration
    scrapeTimeout: *duration
    relabelings: *objects
    metricRelabelings: *objects
  - &pod
    resources: *object
    nodeSelector: *strings
    tolerations: *objects
    affinity: *object
    topologySpreadConstraints: *objects
    priorityClassName: *string
    dnsConfig: *object
    podAnnotations: *strings
    podLabels: *strings
    podSecurityContext: *object
    securityContext: *object
    containerSecurityContext: {type: object, description: Another name for securityContext.}
    livenessProbe: *object
    readinessProbe: *object
    env: {type: array, items: {type: object, required: [name]}}
    extraArgs: *stringList
    extraVolumes: *objects
    extraVolumeMounts: *objects

properties:
  <<: *pod
  global: {type: object, description: Helm passes this to every subchart.}
  enabled: {type: boolean, description: For a parent chart's condition.}
  nameOverride: *name
  fullnameOverride: *name
  namespaceOverride: *name
  commonLabels: *strings
  extraManifests: {type: array, items: {type: [object, string]}}
  image:
    properties:
      registry: *string
      repository: {type: string, minLength: 1}
      tag: {type: [string, integer]}
      digest: {type: string, pattern: "^([a-z0-9]+:[0-9a-f]+)?$"}
      pullPolicy: {enum: [Always, IfNotPresent, Never]}
  imagePullSecrets: *objects
  replicas: *count
  operators:
    properties: {enabled: *boolean}
  history:
    properties: {enabled: *boolean}
  persistence:
    properties:
      enabled: *boolean
      existingClaim: *string
      storageClass: *string
      accessModes: *stringList
      size: *string
      annotations: *strings
  scraper:
    properties: {namespace: *name, generation: *count}
  tls:
    properties:
      enabled: *boolean
      acceptTokens: *boolean
      certManager:
        properties:
          issuerRef:
            properties: {name: *string, kind: *string, group: *string}
          privateKey: *object
      existingSecrets:
        properties: {exporter: *string, relay: *string, kubeProxy: *string, scraper: *string}
  rbac:
    properties: {create: *boolean}
  priorityClass:
    properties: {create: *boolean}
  serviceAccount:
    properties: {<<: *account, existingName: *string}
  service:
    properties:
      type: {enum: [ClusterIP, NodePort, LoadBalancer]}
      port: *port
      nodePort: *port
      annotations: *strings
      labels: *strings
      clusterIP: *string
      ipFamilies: *stringList
      ipFamilyPolicy: *string
      sessionAffinity: *string
      externalTrafficPolicy: *string
      internalTrafficPolicy: *string
      loadBalancerClass: *string
      loadBalancerIP: *string
      loadBalancerSourceRanges: *stringList
  podDisruptionBudget:
    properties:
      minAvailable: {type: [integer, string]}
      maxUnavailable: {type: [integer, string]}
      unhealthyPodEvictionPolicy: *string
  networkPolicy:
    properties:
      enabled: *boolean
      from: {<<: *objects, minItems: 1}
  relay:
    properties:
      <<: *pod
      enabled: *boolean
      port: {<<: *port, minimum: 1024}
      serviceAccount: {properties: *account}
      updateStrategy: *object
      etcdCerts:
        properties:
          enabled: *boolean
          preset: {enum: [kubeadm, kubespray, kops, k3s, rke2, talos, k0s]}
          directories:
            type: array
            items:
              required: [path]
              properties:
                path: {type: string, pattern: "^/[^/]"}
                hide: *files
                only: *files
                foreignOwner: *boolean
  kubeProxy:
    properties:
      <<: *pod
      enabled: *boolean
      port: {<<: *port, minimum: 1024}
      address: {type: string, pattern: "^[^/ ]+:[0-9]+$"}
      serviceAccount: {properties: *account}
      updateStrategy: *object
  guard:
    properties:
      enabled: *boolean
      replicas: *count
      resources: *object
      nodeAffinity: *object
      nodeSelector: *strings
      tolerations: *objects
      priorityClassName: *string
      podAnnotations: *strings
      podLabels: *strings
      podSecurityContext: *object
      securityContext: *object
  serviceMonitor:
    properties:
      <<: *scrape
      enabled: *boolean
      additionalLabels: {<<: *strings, description: Another name for labels.}
  kubePrometheusStack:
    properties:
      <<: *scrape
      enabled: *boolean
      release: {type: string, minLength: 1}
      sampleLimit: *count
      scraperGeneration: *count
      scrapeClass: *string
      clientCertSecret: *string
      rules: *boolean
      alertLabels: *strings
      runbookUrl: *string
      alerts:
        type: object
        additionalProperties:
          properties:
            enabled: *boolean
            for: *duration
            severity: {type: string, minLength: 1}
            labels: *strings
            runbookUrl: *string
      dashboards: *boolean
      dashboardLabels: *strings
      dashboardAnnotations: *strings
  datadog:
    properties:
      enabled: *boolean
      components: {type: array, items: {enum: [kube-scheduler, kube-controller-manager, etcd]}}
      externalEtcd: {type: array, items: {type: string, pattern: "^[^/ ]+:[0-9]+$"}}
      customComponentMetrics: *boolean
