package source

import (
	"container/list"
	"sync"
)

// maxCached is about the most bytes that a Viewer keeps.
const maxCached = 256 << 20

// A cache drops what was used longest ago. The zero cache is empty.
type cache struct {
	mu      sync.Mutex
	entries map[string]*list.Element
	order   list.List
	size    int
}

type entry struct {
	key   string
	value any
	size  int
}

func get[T any](c *cache, key string) (value T, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil {
		c.order.MoveToFront(e)
		value, ok = e.Value.(entry).value.(T)
	}
	return value, ok
}

func (c *cache) put(key string, value any, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[string]*list.Element{}
	}
	if e := c.entries[key]; e != nil {
		c.remove(e)
	}
	size += len(key)
	c.entries[key], c.size = c.order.PushFront(entry{key, value, size}), c.size+size
	for c.size > maxCached {
		c.remove(c.order.Back())
	}
}

func (c *cache) remove(e *list.Element) {
	old := c.order.Remove(e).(entry)
	delete(c.entries, old.key)
	c.size -= old.size
}
