package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// orphanAge is when a provisional handover stands as it is, because the exporter that was to decide it must have died.
const orphanAge = 6 * time.Minute

// handoverKey is the same for every replica's version of one handover.
type handoverKey struct{ component, term, to string }

func (h Handover) key() handoverKey {
	return handoverKey{h.Component, cmp.Or(h.Term, h.Time.String()), h.To}
}

// place says where a handover is, and what this process has to do with it.
type place struct {
	time time.Time
	// open says that this process is still deciding its cause, and counted that it has.
	open, counted bool
}

// handovers holds the best known version of each.
type handovers struct {
	lists       map[string][]Handover // by component, oldest first
	places      map[handoverKey]place
	provisional map[handoverKey]bool
	// dropped has the time of each component's newest handover for which there was no room.
	dropped map[string]time.Time
}

func newHandovers() handovers {
	return handovers{map[string][]Handover{}, map[handoverKey]place{}, map[handoverKey]bool{}, map[string]time.Time{}}
}

// find returns a handover's index in its component's list, or -1.
func (all handovers) find(key handoverKey) int {
	at, known := all.places[key]
	list := all.lists[key.component]
	for i := firstAt(list, at.time); known && i < len(list); i++ {
		if list[i].key() == key {
			return i
		}
	}
	return -1
}

func firstAt(list []Handover, t time.Time) int {
	i, _ := slices.BinarySearchFunc(list, t, func(h Handover, t time.Time) int { return h.Time.Compare(t) })
	return i
}

// putOwn takes a version that this process has made. It reports whether that changed anything, and whether it is to be counted.
func (all handovers) putOwn(h Handover) (changed, counts bool) {
	key := h.key()
	i, was := all.find(key), all.places[key]
	switch {
	case i < 0:
		changed = true
	case all.lists[h.Component][i].Final:
		changed = compareVersions(h, all.lists[h.Component][i]) < 0 && !was.counted
	default: // new evidence replaces a provisional cause, whichever is the better one
		changed = compareVersions(h, all.lists[h.Component][i]) != 0
	}
	if changed {
		all.store(h, i)
	}
	counts = h.Final && !was.counted
	at := all.places[key]
	at.open, at.counted = !h.Final && !was.counted, was.counted || counts
	all.places[key] = at
	return changed, counts
}

// putSaved takes a version from a file or from another replica, and reports whether it is the best so far.
func (all handovers) putSaved(h Handover) bool {
	key := h.key()
	i := all.find(key)
	if i >= 0 {
		known := all.lists[h.Component][i]
		if compareVersions(h, known) >= 0 || (all.places[key].open && !h.Final) {
			return false
		}
		h.Recorded = order.Later(h.Recorded, known.Recorded)
	}
	all.store(h, i)
	return true
}

// store replaces the version at an index, unless that is -1.
func (all handovers) store(h Handover, replaced int) {
	key, list := h.key(), all.lists[h.Component]
	if replaced >= 0 {
		list = slices.Delete(list, replaced, replaced+1)
	}
	all.lists[h.Component] = slices.Insert(list, firstAt(list, h.Time.Add(time.Nanosecond)), h)
	at := all.places[key]
	at.time = h.Time
	all.places[key] = at
	if h.Final {
		delete(all.provisional, key)
	} else {
		all.provisional[key] = true
	}
}

// compareVersions puts the better version of a handover first. It is a total order, so every replica picks the same one.
func compareVersions(a, b Handover) int {
	gap := func(h Handover) float64 {
		if h.GapSeconds == nil {
			return -1
		}
		return *h.GapSeconds
	}
	return cmp.Or(
		order.TrueFirst(a.Cause != Unobserved, b.Cause != Unobserved),
		order.TrueFirst(a.Final, b.Final),
		cmp.Compare(slices.Index(Causes, a.Cause), slices.Index(Causes, b.Cause)),
		order.TrueFirst(a.GapSeconds != nil, b.GapSeconds != nil),
		a.Time.Compare(b.Time),
		b.LastSeen.Compare(a.LastSeen),
		cmp.Compare(gap(a), gap(b)), cmp.Compare(a.From, b.From), cmp.Compare(a.Evidence, b.Evidence),
	)
}

// closeOrphans makes final the provisional handovers that nobody is deciding, and returns them.
func (all handovers) closeOrphans(now time.Time) (closed []Handover) {
	for key := range all.provisional {
		if at := all.places[key]; !at.open && now.Sub(at.time) > orphanAge {
			h := &all.lists[key.component][all.find(key)]
			h.Final = true
			delete(all.provisional, key)
			closed = append(closed, *h)
		}
	}
	return closed
}

// since returns a component's handovers from a time on, oldest first. An empty name means all components.
func (all handovers) since(name string, since time.Time) (found []Handover) {
	for component, list := range all.lists {
		if name == "" || name == component {
			found = append(found, list[firstAt(list, since):]...)
		}
	}
	slices.SortFunc(found, oldestFirst)
	return found
}

func oldestFirst(a, b Handover) int {
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Component, b.Component), cmp.Compare(a.Term, b.Term))
}
