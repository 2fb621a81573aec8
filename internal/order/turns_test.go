package order

import (
	"strings"
	"testing"
)

func TestInTurns(t *testing.T) {
	// The letter is the claimant, and a capital one is a named lock.
	got := InTurns(strings.Fields("a1 a2 a3 b1 E1 c1 b2 E2"), func(item string) Claimant { return Claimant{item[:1], item[0] < 'a'} })
	if want := "E1 E2 a1 b1 c1 a2 b2 a3"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
