# The config of the exporter that runs. The test fills in HOST.
elections: {expect: [shop/lock]}
targets: [{component: etcd, static_configs: [{targets: ["HOST:2381"], labels: {zone: a}}]}]
