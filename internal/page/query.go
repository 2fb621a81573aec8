package page

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// query is the reader's choices. All of them live in the URL, so that a link shows a colleague the same thing.
type query struct {
	url.Values
	words []string // of the filter, in lower case
}

func newQuery(values url.Values) query {
	values = maps.Clone(values)
	values.Del("update")
	return query{values, strings.Fields(strings.ToLower(values.Get("filter")))}
}

// With returns a link to this page with one choice changed, or removed if the value is empty.
func (q query) With(key, value string) string {
	values := maps.Clone(q.Values)
	if values.Set(key, value); value == "" {
		values.Del(key)
	}
	return "?" + values.Encode()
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
