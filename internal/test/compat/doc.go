// Package compat holds each release to the promises of docs/compatibility.md.
//
// A folder of testdata, named for a released commit, lists what that release
// offered, one fact a line. This checkout must still offer every line. Remove a
// line only for a break that has its upgrade step in CHANGELOG.md.
//
// To pin a new release, add its new config keys and chart values to
// testdata/inputs. Run `make build` in a checkout of it, and then here:
//
//	go test ./internal/test/compat -pin=/path/to/that/checkout
//
// That fails if the release documents a flag, a series or a JSON key which the
// inputs do not bring out. The inputs grow, and an older release may refuse
// them, so pin one kind of its facts at a time,
// as with -run='TestPromises$/go'.
//
// # Go names
//
// Only the names that a release shows are pinned. It shows them in its README,
// in the pages under docs other than those for contributors, in the public
// packages' example_test.go, and in testdata/consumer. The pins hold:
//
//   - each name that is written there with its package, as in collector.Options;
//   - each type of that package which a pinned function, method or field mentions;
//   - every exported field of a pinned type;
//   - each method of a pinned type whose name is called there, as in .Start(;
//   - which of the interfaces in usedAs a pinned type implements.
//
// The first release showed no name, so its list is empty.
package compat
