package e2e

import (
	"errors"
	"flag"
	"log"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestMain(m *testing.M) {
	// These tests mostly wait for leases to run out, so many more than one a core can run at once.
	if err := flag.Set("test.parallel", "16"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// unreachableAPI returns a kubeconfig for an address at which nothing listens.
func unreachableAPI(l *lab.Lab) string {
	return l.TokenKubeconfig("https://"+l.FreeAddr(), l.WriteFile("token", "unused"))
}

// holds turns a fact into a condition to wait on.
func holds(fact bool, otherwise string) error {
	if fact {
		return nil
	}
	return errors.New(otherwise)
}
