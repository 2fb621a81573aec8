apiVersion: v1
kind: ConfigMap
metadata: {namespace: control-plane-exporter, name: control-plane-exporter-history}
data:
  history.jsonl: |
    {"format":"control-plane-exporter history","version":1}
    {"spans":{"kind":"no_quorum","component":"etcd","times":[["2026-03-04T12:05:00Z","2026-03-04T12:06:00Z"]]}}
    {"spans":{"kind":"ran","times":[["2026-03-04T12:00:00Z","2026-03-04T12:20:00Z"]]}}
    {"spans":{"kind":"saw","times":[["2026-03-04T12:00:00Z","2026-03-04T12:05:00Z"],["2026-03-04T12:06:00Z","2026-03-04T12:20:00Z"]]}}
    {"term":{"component":"kube-scheduler","holder":"cp2","identity":"cp2_10979c70-0c12-4229-9da2-77bdf5fb9021","acquired":"2026-03-04T12:06:02Z","transitions":5}}
    {"term":{"component":"shop/lock","holder":"shop-1","identity":"shop-1","transitions":9,"election":true,"interrupted":true}}
    {"dropped":{"component":"shop/lock","until":"2026-03-04T12:01:00Z"}}
    {"handover":{"component":"kube-scheduler","time":"2026-03-04T12:06:02Z","from":"cp1","to":"cp2","last_seen":"2026-03-04T12:04:59Z","cause":"api_outage","final":true,"evidence":"The holder could not renew: etcd had lost its quorum.","term":"1772625962-5b1c09e2"}}
    {"handover":{"component":"shop/lock","time":"2026-03-04T12:19:50Z","from":"shop-0","to":"shop-1","last_seen":"2026-03-04T12:19:33.5Z","gap_seconds":16.5,"cause":"unknown","final":false,"evidence":"Nothing says why the term ended, and its holder is no known pod.","term":"v81723"}}
