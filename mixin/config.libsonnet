{
  _config+:: {
    controlPlaneExporterSelector: 'job="control-plane-exporter"',
    controlPlaneRelaySelector: 'job="control-plane-relay"',
    controlPlaneEtcdSelector: 'job=~"kube-etcd.*"',
    // The components whose own metrics say whether they lead.
    controlPlaneElectorSelector: 'job=~"kube-scheduler|kube-controller-manager|cloud-controller-manager|cluster-autoscaler"',

    // Tells clusters apart in a shared store. Series without it are one cluster.
    clusterLabel: 'cluster',

    // Nested, because mixins that are added together share one _config.
    controlPlane+: {
      runbookURLPattern: 'https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#%s',

      noLeaderFor: '2m',
      controllerNoLeaderFor: '10m',
      leaderFlappingFor: '1m',
      // A store without staleness markers shows a dead leader's claim for 5m.
      splitBrainFor: '5m',
      apiUnreachableFor: '5m',
      // Keep these two the shortest critical ones: they inhibit the others.
      etcdNoQuorumFor: '2m',
      etcdAlarmFor: '1m',
      etcdQuorumAtRiskFor: '15m',
      targetDownFor: '10m',
      // Keep it no longer than the two above: it inhibits them.
      instanceFailingFor: '10m',
      certificateExpiringFor: '5m',
      targetNotScrapedFor: '10m',
      // Keep it longer than a Node takes to be replaced, when there is one too many.
      guardIncompleteFor: '15m',
      // Keep it under the autoscaler's --max-node-provision-time (15m), after
      // which it gives up and lowers the target.
      nodesNotRegisteringFor: '10m',
      relayFailingFor: '10m',
      relayCertificateExpiringFor: '5m',
      exporterDownFor: '5m',
      exporterDegradedFor: '10m',

      // Of every handover, where the exporter gives no causes.
      maxTransitionsPerHour: 3,
      maxTransitionsPerDay: 8,
      // Of those whose cause is neither `released` nor `stopped`. An upgrade adds none, so the hour's limit is lower.
      maxUnplannedHandoversPerHour: std.max(self.maxTransitionsPerHour - 1, 0),
      maxUnplannedHandoversPerDay: self.maxTransitionsPerDay,
      // How long a lock alerts after its last renewal, if the exporter cannot tell whether it wants a leader.
      abandonedLockSeconds: 24 * 3600,
      // For the client certificate that a relay shows to etcd.
      certificateExpirySeconds: 7 * 24 * 3600,
      // A certificate that an instance presents warns this long before its end, or in this part of its life if that is shorter.
      targetCertificateExpirySeconds: 28 * 24 * 3600,
      targetCertificateExpiryFraction: 0.1,
      // A node group that gained a node this recently is making progress.
      nodeProgressWindow: '10m',
      staleAutoscalerStatusSeconds: 600,
      // How long a firing alert outlasts the exporter's series in a restart.
      restartGap: '2m',
      // How long a vanished exporter, an etcd that was once up, or a deleted lock's namespace is remembered.
      memory: '1d',
    },
  },
}
