// Each replica counts from 0, so a sum doubles what two of them saw, and a max
// forgets what an earlier pod saw. Several counts cover for each other, and none
// exceeds the truth.
function(lib)
  local vars = lib.vars {
    replica: self.lock + ', job, instance',
    observed: 'control_plane_leader_observed_transitions_total{%(exporter)s}' % self,
    handovers: 'control_plane_leader_handovers_total{%(exporter)s}' % self,
    unplanned: 'control_plane_leader_handovers_total{%(exporter)s, cause!~"%(planned)s"}' % self,
    // Behind a Service, one `instance` can move to a replica with a higher count.
    started: 'process_start_time_seconds{%(exporter)s}' % self,
  };
  local hour = vars { window: '1h', step: '1m', limit: self.maxTransitionsPerHour, unplannedLimit: self.maxUnplannedHandoversPerHour };
  local day = vars { window: '1d', step: '5m', limit: self.maxTransitionsPerDay, unplannedLimit: self.maxUnplannedHandoversPerDay };

  local rises(period, counter, limit) = lib.indent(|||
    # What one process saw. floor() undoes the extrapolation of increase().
    max by (%(lock)s) (
      sum by (%(replica)s) (floor(increase(%(counter)s[%(window)s])))
      unless on (%(cluster)s, instance) changes(%(started)s[%(window)s]) > 0
    ) > %(limit)d
    or
    # Across restarts and rollouts: the rises of the highest counter, step by step.
    sum_over_time((
      max by (%(lock)s) (
        sum by (%(replica)s) (%(counter)s) and %(before)s
        unless on (%(cluster)s, instance) %(started)s != %(started)s offset %(step)s
      ) - max by (%(lock)s) (%(before)s) > 0
    )[%(window)s:%(step)s]) > %(limit)d
  ||| % period {
    counter: counter,
    limit: limit,
    // An operator's series for a cause appears at 1. While only its lock was there, it was 0.
    before: 'sum by (%(replica)s) (%(counter)s offset %(step)s%(orZero)s)' % self,
    orZero: if counter == self.observed then '' else ' or 0 * %(observed)s offset %(step)s' % self,
  });

  local flaps(period) = |||
    (
      # Each handover has a series, with the same term in every replica.
      count by (%(lock)s) (
        max by (%(lock)s, term) (last_over_time(control_plane_leader_handover_timestamp_seconds{%(exporter)s, cause!~"%(planned)s"}[%(window)s]))
        > time() - %(seconds)d
      ) > %(unplannedLimit)d
      or
      %(withCauses)s
    ) or (
      %(withoutCauses)s
    ) unless on (%(lock)s) last_over_time(%(handovers)s[%(window)s])
  ||| % period {
    seconds: { '1h': 3600, '1d': 86400 }[period.window],
    withCauses: rises(period, period.unplanned, period.unplannedLimit),
    withoutCauses: rises(period, period.observed, period.limit),
  };

  local causes(period) =
    ('count by (cause) (control_plane_leader_handovers_total%(of)s > 0'
     + ' unless control_plane_leader_handovers_total%(of)s == control_plane_leader_handovers_total%(of)s offset %(window)s'
     + ' or last_over_time(control_plane_leader_handover_timestamp_seconds%(of)s[%(window)s]))')
    % period { of: '{%(exporter)s, %(cluster)s=%%[1]q, component=%%[2]q, cause!~"%(planned)s"}' % self };

  [
    lib.alert {
      name:: 'LeaderFlapping',
      'for': lib.vars.leaderFlappingFor,
      vars+:: { causes: lib.lookUp(causes(hour) + ' or on () ' + causes(day), 'cause') },
      expr: lib.withNamespace(
        flaps(hour) + 'or\n' + flaps(day),
        all='last_over_time(%(observed)s[1d])' % vars,
        named='last_over_time(%(handovers)s[1d])' % vars,
      ),
      summary:: 'A component keeps changing its leader.',
      description:: '{{ $labels.component }}%(inCluster)s {{ with %(causes)s }}'
                    + 'lost its leader over %(maxUnplannedHandoversPerHour)d times in an hour, or over %(maxUnplannedHandoversPerDay)d times in a day.'
                    + ' Causes:{{ range $i, $_ := . }}{{ if $i }},{{ end }} {{ .Labels.cause }}{{ end }}.'
                    + '{{ else }}changed leader over %(maxTransitionsPerHour)d times in an hour, or over %(maxTransitionsPerDay)d times in a day.{{ end }}',
    },
  ]
