package address

import (
	"net/url"
	"slices"
	"strings"
)

// Query is a URL's query as it was spelt, split at each "&". It is never
// re-encoded, since that would break a signature.
type Query []string

func parseQuery(raw string) Query {
	if raw == "" {
		return nil
	}
	return strings.Split(raw, "&")
}

// Get returns the first value of key. A plus sign stays one, as tags and keys need.
func (q Query) Get(key string) string {
	for _, parameter := range q {
		if name, value, _ := strings.Cut(parameter, "="); name == key {
			return unescape(value)
		}
	}
	return ""
}

// Without returns the query less the given keys.
func (q Query) Without(keys ...string) Query {
	return slices.DeleteFunc(slices.Clone(q), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return slices.Contains(keys, name)
	})
}

func (q Query) String() string {
	return strings.Join(q, "&")
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}
