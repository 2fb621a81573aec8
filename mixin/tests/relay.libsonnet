local t = import 'lib.libsonnet';

local etcd = { instance: '192.0.2.1:10291', upstream: 'kube-etcd' };
local relay(name, labels, values) = t.series('control_plane_relay_' + name, etcd + labels { job: 'control-plane-relay' }, values);
local errors(reason, values) = relay('upstream_errors_total', { reason: reason }, values);
local expiry(values) = relay('client_cert_expiry_timestamp_seconds', {}, values);
local day = 24 * 3600;

t.suite('RelayFailing', [errors('untrusted_ca', '0x20')], [
  {
    name: reason,
    series: [errors(reason, '0+4x20')],
    firing: { '10': [], '11': [etcd { reason: reason }] },
    says: 'The relay at 192.0.2.1:10291%s cannot set up TLS with kube-etcd: ' + reason + '.',
  }
  for reason in ['untrusted_ca', 'wrong_name', 'expired_certificate', 'certificate_rejected', 'no_credential']
] + [
  { name: 'once, in a rotation', series: [errors('untrusted_ca', '0 1x20')], firing: { '11': [], '20': [] } },
  { name: 'the component is down', series: [errors('refused', '0+4x20'), errors('timeout', '0+4x20')], firing: { '20': [] } },
  { name: 'a restart', series: [errors('wrong_name', '0+4x12 0+4x9')], firing: { '13': [etcd { reason: 'wrong_name' }] } },
]) +

t.suite('RelayCertificateExpiring', [expiry('%dx20' % (300 * day))], [
  {
    name: 'six days left',
    series: [expiry('%dx20' % (6 * day + 300))],
    firing: { '5': [etcd] },
    says: 'The certificate that the relay at 192.0.2.1:10291%s shows to kube-etcd expires in 6d 0h 0m 0s.',
  },
  {
    name: 'expired',
    series: [expiry('1x20')],
    firing: { '9': [etcd] },
    says: 'The certificate that the relay at 192.0.2.1:10291%s shows to kube-etcd has expired.',
  },
  { name: 'eight days left', series: [expiry('%dx20' % (8 * day))], firing: { '20': [] } },
  { name: 'renewed', series: [expiry('%dx9 %dx9' % [day, 365 * day])], firing: { '9': [etcd], '10': [] } },
])
