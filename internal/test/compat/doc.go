// Package compat holds each release to the promises of docs/compatibility.md.
//
// A folder of testdata, named for a released commit, lists what that release
// offered, one fact a line. This checkout must still offer every line. To pin a
// new release, run `make build` in a checkout of it, and then here:
//
//	go test ./internal/test/compat -pin=/path/to/that/checkout
package compat
