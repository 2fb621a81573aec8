package drill

import (
	"flag"
	"log"
	"testing"
)

func TestMain(m *testing.M) {
	// These tests mostly wait for faults to show, so more than one a core can run at once.
	if err := flag.Set("test.parallel", "16"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
