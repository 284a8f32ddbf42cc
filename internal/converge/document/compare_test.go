package document

import (
	"fmt"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv/memory"
)

var rules = Table{
	"configs": {Each: &Rule{Private: true}},
	"inputs":  {Each: &Rule{Members: Table{"properties": {Each: &Rule{}}, "crypto": {Unit: true, Members: Table{}}}}},
}

// FuzzCompare repeats parts of a document, since only a long input shows what is quadratic. A # becomes a counter.
func FuzzCompare(f *testing.F) {
	f.Add(`{"configs":{`, `"k#":"secret-#",`, `"z":1`, ``, `}}`, uint16(2000))
	f.Add(`{"configs":{"deep":`, `[`, `"secret"`, `]`, `}}`, uint16(2000))
	f.Add(`{"inputs":{"a/b/c":{"properties":{`, `"k#":"v",`, `"z":null`, ``, `}}}}`, uint16(2000))
	f.Add(`{"inputs":{`, `"t#":{"crypto":{"a":1}},`, `"z":{}`, ``, `}}`, uint16(2000))
	f.Fuzz(func(t *testing.T, start, first, middle, second, end string, times uint16) {
		n := min(int(times), 1<<16/max(len(first)+len(second), 1))
		text := []byte(start)
		for i := range n {
			text = append(text, strings.ReplaceAll(first, "#", fmt.Sprint(i))...)
		}
		text = append(text, middle+strings.Repeat(second, n)+end...)
		object := Parse(text)
		var created, removed, stored Comparison
		memory.Linear(t, len(text), 3000, func() {
			created = rules.Compare(object, nil, nil)
			removed = rules.Compare(nil, created.Owned, object)
			stored = rules.Compare(object, created.Owned, created.Next)
		})
		if left := rules.Compare(nil, created.Owned, removed.Next); len(stored.differences)+len(left.differences) > 0 {
			t.Errorf("after creating, %v differ; after removing, %v", stored.differences, left.differences)
		}
	})
}
