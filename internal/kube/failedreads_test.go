package kube

import (
	"context"
	"slices"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestFailedReads(t *testing.T) {
	at := func(seconds int) time.Time { return time.Unix(int64(seconds), 0) }
	var o FailedReads
	var freshness Freshness
	for _, step := range []struct {
		started, now int
		err          error
	}{
		{0, 0, nil},
		{4, 8, context.DeadlineExceeded}, {9, 13, context.DeadlineExceeded}, {14, 14, nil},
		{60, 60, nil}, // after a pause of this process
		{64, 64, apierrors.NewForbidden(schema.GroupResource{}, "", context.Canceled)}, {80, 80, nil},
		{84, 87, nil},
		{91, 95, context.DeadlineExceeded},
	} {
		before := freshness
		if freshness.Err = step.err; step.err == nil {
			freshness.LastCheck = at(step.started)
		}
		o.Update(at(step.now), before, freshness, false)
	}
	if want := []Span{{at(0), at(14)}, {at(80), at(87)}, {at(87), at(99)}}; !slices.Equal(o.Until(at(99)), want) {
		t.Errorf("got %v, want %v", o.Until(at(99)), want)
	}
}
