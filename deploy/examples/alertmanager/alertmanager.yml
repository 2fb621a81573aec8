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

receivers:
  - name: pager
    webhook_configs:
      - url: http://alerts.example.com/pager
  - name: tickets
    webhook_configs:
      - url: http://alerts.example.com/tickets
  - name: nobody

inhibit_rules:
  # Without the main etcd, the API servers and everything that elects fail too.
  - source_matchers: ['alertname="ControlPlaneEtcdNoQuorum"', 'job!~"kube-etcd-.+"']
    target_matchers:
      - alertname=~"ControlPlane(APIUnreachable|NoLeader|ControllerNoLeader|LeaderFlapping|EtcdQuorumAtRisk|TargetDown|ExporterDegraded)|Kube(API|Scheduler|ControllerManager).+"
    equal: [cluster]
  # Other etcd clusters, such as the one for events, often share its hosts.
  - source_matchers: ['alertname="ControlPlaneEtcdNoQuorum"', 'job!~"kube-etcd-.+"']
    target_matchers: ['alertname="ControlPlaneEtcdNoQuorum"', 'job=~"kube-etcd-.+"']
    equal: [cluster]
  # One alert for an etcd cluster, not one for each member and symptom.
  - source_matchers: ['alertname="ControlPlaneEtcdNoQuorum"']
    target_matchers: ['alertname=~"etcd.+|ControlPlaneEtcdQuorumAtRisk|(ControlPlane)?TargetDown"']
    equal: [cluster, job]
  - source_matchers: ['alertname="ControlPlaneAPIUnreachable"']
    target_matchers: ['alertname=~"ControlPlane(NoLeader|ControllerNoLeader|LeaderFlapping|ExporterDegraded)"']
    equal: [cluster]
  - source_matchers: ['alertname=~"ControlPlane(Controller)?NoLeader"']
    target_matchers: ['alertname=~"ControlPlane(TargetDown|LeaderFlapping)"']
    equal: [cluster, component]
  - source_matchers: ['alertname="ControlPlaneTargetDown"']
    target_matchers: ['alertname="ControlPlaneTargetNotScraped"']
    equal: [cluster, job, instance]
