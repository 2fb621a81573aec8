# A whole config for Alertmanager 0.25 or newer. Put your own receivers in place
# of the two webhooks. docs/alerts.md explains the rest.
route:
  receiver: tickets
  group_by: [cluster, namespace, alertname]
  group_wait: 30s
  group_interval: 5m
  routes:
    - matchers: ['severity="info"']
      receiver: nobody
    # etcd's own mixin can fire a minute before ControlPlaneEtcdNoQuorum, which
    # must arrive first to inhibit it.
    - matchers: ['severity="critical"', 'alertname=~"etcd.+"']
      receiver: pager
      group_wait: 3m
    - matchers: ['severity="critical"']
      receiver: pager
    # A dead Node raises these as soon as ControlPlaneInstanceFailing, which
    # inhibits them. That one comes minutes later if the exporter died too.
    - matchers: ['alertname="ControlPlaneTargetDown"']
      group_wait: 4m
    - matchers: ['alertname="ControlPlaneExporterDegraded"', 'source_name="relays"']
      group_wait: 4m

receivers:
  - name: pager
    webhook_configs:
      - url: http://alerts.example.com/pager
  - name: tickets
    webhook_configs:
      - url: http://alerts.example.com/tickets
  - name: nobody

inhibit_rules:
  # When the main etcd takes no writes, the API servers and everything that elects fail too.
  - source_matchers: ['alertname=~"ControlPlaneEtcd(NoQuorum|Alarm)"', 'job!~"kube-etcd-.+"']
    target_matchers:
      - alertname=~"ControlPlane(APIUnreachable|NoLeader|ControllerNoLeader|LeaderFlapping|EtcdQuorumAtRisk|InstanceFailing|TargetDown|ExporterDegraded)|Kube(API|Scheduler|ControllerManager).+"
    equal: [cluster]
  # Other etcd clusters, such as the one for events, often share its hosts.
  - source_matchers: ['alertname="ControlPlaneEtcdNoQuorum"', 'job!~"kube-etcd-.+"']
    target_matchers: ['alertname="ControlPlaneEtcdNoQuorum"', 'job=~"kube-etcd-.+"']
    equal: [cluster]
  # One alert for an etcd cluster, not one for each member and symptom.
  - source_matchers: ['alertname=~"ControlPlaneEtcd(NoQuorum|Alarm)"']
    target_matchers: ['alertname=~"etcd.+|ControlPlane(EtcdQuorumAtRisk|InstanceFailing)|(ControlPlane)?TargetDown"']
    equal: [cluster, job]
  # Each side of a split etcd elects leaders of its own.
  - source_matchers: ['alertname="ControlPlaneSplitBrain"', 'component="etcd"']
    target_matchers: ['alertname=~"ControlPlane(SplitBrain|NoLeader|ControllerNoLeader|LeaderFlapping)"', 'component!~"etcd[^/]*"']
    equal: [cluster]
  - source_matchers: ['alertname="ControlPlaneSplitBrain"', 'component=~"etcd[^/]*"']
    target_matchers: ['alertname=~"ControlPlane(EtcdQuorumAtRisk|InstanceFailing|LeaderFlapping)"']
    equal: [cluster, component]
  - source_matchers: ['alertname="ControlPlaneAPIUnreachable"']
    target_matchers: ['alertname=~"ControlPlane(NoLeader|ControllerNoLeader|LeaderFlapping|ExporterDegraded)"']
    equal: [cluster]
  - source_matchers: ['alertname="ControlPlaneAPIUnreachable"']
    target_matchers: ['alertname="ControlPlaneInstanceFailing"', 'component!~"etcd.*"']
    equal: [cluster]
  - source_matchers: ['alertname=~"ControlPlane(Controller)?NoLeader"']
    target_matchers: ['alertname=~"ControlPlane(InstanceFailing|TargetDown|LeaderFlapping)"']
    equal: [cluster, component]
  # A dead Node or a hung disk is told once, as the instances that fail.
  - source_matchers: ['alertname="ControlPlaneInstanceFailing"']
    target_matchers: ['alertname="ControlPlaneTargetDown"']
    equal: [cluster, instance]
  # A member's alert gives etcd's margin too. If you made that one a page, it still goes out.
  - source_matchers: ['alertname="ControlPlaneInstanceFailing"']
    target_matchers: ['alertname="ControlPlaneEtcdQuorumAtRisk"', 'severity="warning"']
    equal: [cluster, component]
  - source_matchers: ['alertname="ControlPlaneInstanceFailing"']
    target_matchers: ['alertname="ControlPlaneExporterDegraded"', 'source_name="relays"']
    equal: [cluster]
  - source_matchers: ['alertname="ControlPlaneTargetDown"']
    target_matchers: ['alertname="ControlPlaneTargetNotScraped"']
    equal: [cluster, job, instance]
