function(lib) [
  lib.alert {
    name:: 'GuardIncomplete',
    'for': lib.vars.guardIncompleteFor,
    query:: 'max by (%(cluster)s) (control_plane_guard_complete{%(exporter)s}) == 0',
    hold:: { series: 'control_plane_guard_complete{%(exporter)s}' },
    summary:: 'The guard does not match the control-plane Nodes.',
    description:: 'There is not one guard for each control-plane Node%(inCluster)s, so a drain may pass unchecked, or none at all.',
  },
]
