function(lib) [
  lib.alert {
    name:: 'NodesNotRegistering',
    'for': lib.vars.nodesNotRegisteringFor,
    vars+:: { registered: 'control_plane_autoscaler_registered_nodes{%(exporter)s}' % lib.vars },
    query:: |||
      (
        max by (%(cluster)s, node_group) (control_plane_autoscaler_target_nodes{%(exporter)s} > %(registered)s)
        unless
        max by (%(cluster)s, node_group) (%(registered)s)
        > min by (%(cluster)s, node_group) (min_over_time(%(registered)s[%(nodeProgressWindow)s]))
        or
        max by (%(cluster)s, node_group) (control_plane_autoscaler_nodes{%(exporter)s, state="long_unregistered"}) > 0
      )
      # A stopped autoscaler leaves its last status behind.
      unless on (%(cluster)s)
      time() - max by (%(cluster)s) (control_plane_autoscaler_status_timestamp_seconds{%(exporter)s}) > %(staleAutoscalerStatusSeconds)d
    |||,
    hold:: { series: '%(registered)s', labels: ['node_group'] },
    summary:: 'New machines do not join the cluster.',
    description:: 'Node group {{ $labels.node_group }}%(inCluster)s has machines that do not register as Nodes.',
  },
]
