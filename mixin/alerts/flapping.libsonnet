// Each replica counts from 0, so a sum doubles what two of them saw, and a max
// forgets what an earlier pod saw. Two counts cover for each other, and neither
// exceeds the truth.
function(lib)
  local over(limit, window, step) = |||
    # What one process saw. floor() undoes the extrapolation of increase().
    max by (%(cluster)s, component) (
      floor(increase(%(counter)s[%(window)s]))
      unless on (%(cluster)s, instance) changes(%(started)s[%(window)s]) > 0
    ) > %(limit)d
    or
    # Across restarts and rollouts: the rises of the highest counter, step by step.
    sum_over_time((
      max by (%(cluster)s, component) (
        %(counter)s and %(counter)s offset %(step)s
        unless on (%(cluster)s, instance) %(started)s != %(started)s offset %(step)s
      ) - max by (%(cluster)s, component) (%(counter)s offset %(step)s) > 0
    )[%(window)s:%(step)s]) > %(limit)d
  ||| % lib.vars {
    limit: limit,
    window: window,
    step: step,
    counter: 'control_plane_leader_observed_transitions_total{%(exporter)s}' % lib.vars,
    // Behind a Service, one `instance` can move to a replica with a higher count.
    started: 'process_start_time_seconds{%(exporter)s}' % lib.vars,
  };

  [
    lib.alert {
      name:: 'LeaderFlapping',
      'for': lib.vars.leaderFlappingFor,
      expr: over(lib.vars.maxTransitionsPerHour, '1h', '1m') + 'or\n' + over(lib.vars.maxTransitionsPerDay, '1d', '5m'),
      summary:: 'A component keeps changing its leader.',
      description:: '{{ $labels.component }}%(inCluster)s changed leader over %(maxTransitionsPerHour)d times in an hour, or over %(maxTransitionsPerDay)d times in a day.',
    },
  ]
