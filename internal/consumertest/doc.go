// Package consumertest tests the shipped rules, dashboards and example configs
// with the programs that read them. It holds only tests.
package consumertest
