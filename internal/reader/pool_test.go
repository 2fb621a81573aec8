package reader

import (
	"context"
	"testing"
)

func TestPoolStopsOnlyWhatIsNoLongerUsed(t *testing.T) {
	var pool Pool[string, context.Context]
	use := func(key string) context.Context {
		return pool.Use(t.Context(), key, func(ctx context.Context) context.Context { return ctx })
	}
	kept, dropped := use("kept"), use("dropped")
	pool.Prune()
	if use("kept") != kept {
		t.Error("a key in use was started again")
	}
	pool.Prune()
	if kept.Err() != nil || dropped.Err() == nil || pool.Len() != 1 {
		t.Errorf("kept has %v, dropped has %v, and %d are left", kept.Err(), dropped.Err(), pool.Len())
	}
	if use("dropped").Err() != nil {
		t.Error("a key that came back was not started again")
	}
}
