// Package deploy tests what deploy/ ships: the chart, the manifests and the examples.
package deploy
