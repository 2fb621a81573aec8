// Package consumers tests the shipped rules, dashboards and example configs
// with the programs that read them. It holds only tests.
package consumers
