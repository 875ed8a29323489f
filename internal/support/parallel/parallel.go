// Package parallel spreads independent work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns f of each item, in the items' order whatever the number of workers.
func Map[In, Out any](items []In, f func(In) Out) []Out {
	results := make([]Out, len(items))
	count(len(items), func(i int) { results[i] = f(items[i]) })
	return results
}

// Each calls f for each item.
func Each[T any](items []T, f func(T)) { count(len(items), func(i int) { f(items[i]) }) }

// count calls f with each number below n. Many items go in batches, so that workers seldom meet.
func count(n int, f func(int)) {
	batch := n/1024 + 1
	var taken atomic.Int64
	work := func() {
		for start := 0; start < n; {
			start = int(taken.Add(int64(batch))) - batch
			for i := start; i < min(start+batch, n); i++ {
				f(i)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
}
