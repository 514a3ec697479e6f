package statement

import (
	"cmp"
	"fmt"
	"strings"
)

// Keys gives each id a short key of ASCII letters, digits, - and _. An id of that form is its own key.
// Stored answers name suppliers and lots by these keys, so the rule must not change.
type Keys map[string]string

const maxKey = 40

func slug(id string) string {
	key := strings.Join(strings.FieldsFunc(id, func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}), "_")
	return key[:min(len(key), maxKey)]
}

func newKeys(ids []string) Keys {
	keys, taken := make(Keys, len(ids)), make(map[string]bool, len(ids))
	for _, id := range ids {
		if id != "" && slug(id) == id {
			keys[id], taken[id] = id, true
		}
	}
	for i, id := range ids {
		if _, done := keys[id]; done {
			continue
		}
		key := cmp.Or(slug(id), "id")
		for taken[key] {
			key = fmt.Sprint(key, "_", i+1)
		}
		keys[id], taken[key] = key, true
	}
	return keys
}
