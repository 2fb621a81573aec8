// Package protocol defines what a relay tells the exporter, and the one check that the programs' releases fit together.
//
// A relay lists what it serves at /sd, in the format of Prometheus' HTTP SD.
package protocol

import "fmt"

// Version rises whenever a reader comes to need something that earlier releases do not send.
// Keys and labels are only ever added, so a later version is always understood. Releases that send none have 0.
const Version = 1

// Check refuses a program whose protocol is older than this one's. Who is its name, as in "the relay on cp1".
func Check(who string, version int) error {
	if version < Version {
		return fmt.Errorf("%s is of an older release than this program; upgrade it to the same release", who)
	}
	return nil
}
