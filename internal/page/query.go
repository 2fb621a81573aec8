package page

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// The limits of a query's values, in bytes. Every link repeats them, so a long one would swell the page.
const (
	longestValue     = 100
	longestComponent = 320 // a namespace and a name
)

var (
	choiceKeys = []string{"component", "window", "filter", "state"}
	// pageKeys each hold the page of one list.
	pageKeys = []string{"handovers", "changed", "problems", "locks", "more", "targets"}
)

// query is the reader's choices. All of them live in the URL, so that a link shows a colleague the same thing.
type query struct {
	url.Values
	words []string // of the filter, in lower case
}

// choice is one of a row of links, of which one is in force.
type choice struct {
	Name, Link string
	Chosen     bool
}

func newQuery(asked url.Values) query {
	values := url.Values{}
	for _, key := range slices.Concat(choiceKeys, pageKeys) {
		value, limit := asked.Get(key), longestValue
		if key == "component" {
			limit = longestComponent
		}
		if value != "" {
			values.Set(key, strings.ToValidUTF8(value[:min(len(value), limit)], ""))
		}
	}
	return query{values, strings.Fields(strings.ToLower(values.Get("filter")))}
}

// With returns a link to this page with one value changed, or removed if it is empty. A new choice turns the lists back to their start.
func (q query) With(key, value string) string { return "?" + q.with(key, value).Encode() }

func (q query) with(key, value string) query {
	values := maps.Clone(q.Values)
	if slices.Contains(choiceKeys, key) {
		for _, list := range pageKeys {
			values.Del(list)
		}
	}
	if values.Set(key, value); value == "" {
		values.Del(key)
	}
	return query{Values: values}
}

// matches reports whether each word of the filter is in one of the fields.
func (q query) matches(fields ...string) bool {
	return !slices.ContainsFunc(q.words, func(word string) bool {
		return !slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(strings.ToLower(field), word) })
	})
}

// paged is the part of a list that the reader has turned to.
type paged[T any] struct {
	Rows               []T
	First, Last, Total int // the first two count from 1
	Previous, Next     string
}

// turn picks a page by the query's key, which is also the id of the list's element.
func turn[T any](q query, key string, size int, all []T) paged[T] {
	number, _ := strconv.Atoi(q.Get(key)) // anything else is the first page
	number = max(1, min(number, (len(all)+size-1)/size))
	first, last := (number-1)*size, min(number*size, len(all))
	p := paged[T]{Rows: all[first:last], First: first + 1, Last: last, Total: len(all)}
	if number > 1 {
		p.Previous = q.With(key, strconv.Itoa(number-1)) + "#" + key
	}
	if last < len(all) {
		p.Next = q.With(key, strconv.Itoa(number+1)) + "#" + key
	}
	return p
}
