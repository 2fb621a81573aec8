{{/* Autodiscovery annotations, made from the files of deploy/examples/datadog. */}}

{{/* Takes (list $ FILE PORT NAME), and prints FILE's check for a server at PORT whose certificate is for NAME. */}}
{{- define "control-plane-exporter.datadogCheck" -}}
{{- $root := first . }}
{{- $instances := list }}
{{- range ($root.Files.Get (printf "generated/datadog/%s.yaml" (index . 1)) | fromYaml).instances }}
{{- /* The built-in checks have older names for their options. */}}
{{- $builtIn := hasKey . "prometheus_url" }}
{{- $key := ternary "prometheus_url" "openmetrics_endpoint" $builtIn }}
{{- $instance := set . $key (regexReplaceAllLiteral "://[^/]+" (get . $key) (printf "://%%%%host%%%%:%d" (index $ 2 | int))) }}
{{- if ($root.Values.tls).enabled }}
{{- $instance = omit $instance "auth_token" "bearer_token_auth" "bearer_token_path" "tls_verify" "ssl_verify" "tls_ignore_warning" }}
{{- $_ := set $instance $key (get $instance $key | replace "http://" "https://") }}
{{- $instance = merge $instance (dict "tls_use_host_header" true "extra_headers" (dict "Host" (last $))) }}
{{- range $option, $file := dict "ca_cert" "ca.crt" "cert" "tls.crt" "private_key" "tls.key" }}
{{- $_ := set $instance (printf "%s_%s" (ternary "ssl" "tls" $builtIn) $option) (printf "/etc/control-plane-tls/%s" $file) }}
{{- end }}
{{- end }}
{{- $instances = append $instances $instance }}
{{- end }}
{{- dict "init_config" dict "instances" $instances | toYaml }}
{{- end }}

{{- define "control-plane-exporter.datadogExporterChecks" -}}
{{- $check := include "control-plane-exporter.datadogCheck" (list . "exporter" (include "control-plane-exporter.port" .) "control-plane-exporter") }}
{{- dict "openmetrics" (fromYaml $check) | toPrettyJson }}
{{- end }}

{{- define "control-plane-exporter.datadogRelayChecks" -}}
{{- $datadog := .Values.datadog }}
{{- $components := dig "components" (list "kube-scheduler" "kube-controller-manager" "etcd") $datadog }}
{{- if $datadog.externalEtcd }}{{ $components = without $components "etcd" }}{{ end }}
{{- $checks := dict }}
{{- $paths := list "metrics" }}
{{- range $components }}
{{- $check := replace "-" "_" . }}
{{- $_ := set $checks $check (include "control-plane-exporter.datadogCheck" (list $ $check $.Values.relay.port "control-plane-relay") | fromYaml) }}
{{- if dig "customComponentMetrics" true $datadog }}{{ $paths = append $paths (eq . "etcd" | ternary "kube-etcd" .) }}{{ end }}
{{- end }}
{{- $openmetrics := include "control-plane-exporter.datadogCheck" (list . "relay" .Values.relay.port "control-plane-relay") | fromYaml }}
{{- $instances := list }}
{{- range $openmetrics.instances }}
{{- if has (base .openmetrics_endpoint) $paths }}{{ $instances = append $instances . }}{{ end }}
{{- end }}
{{- $json := set $checks "openmetrics" (set $openmetrics "instances" $instances) | toPrettyJson }}
{{- /* With no token of the chart's, the Agent shows its own. These checks never leave its node. */}}
{{- if not (.Values.scraper).namespace }}
{{- $json = replace "/etc/mount-secret/control-plane-exporter-scraper/" "/var/run/secrets/kubernetes.io/serviceaccount/" $json }}
{{- end }}
{{- $json }}
{{- end }}

{{- define "control-plane-exporter.datadogExternalEtcdChecks" -}}
{{- $check := include "control-plane-exporter.datadogCheck" (list . "etcd" .Values.relay.port "control-plane-relay") | fromYaml }}
{{- $local := first $check.instances }}
{{- $instances := list }}
{{- range .Values.datadog.externalEtcd }}
{{- $member := dict "prometheus_url" (printf "%s/%s" $local.prometheus_url .) "tags" (list (printf "etcd_member:%s" .)) }}
{{- $instances = append $instances (mergeOverwrite (deepCopy $local) $member) }}
{{- end }}
{{- dict "etcd" (set $check "instances" $instances) | toPrettyJson }}
{{- end }}
