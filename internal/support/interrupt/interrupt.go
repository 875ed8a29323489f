// Package interrupt lets a signal end the process at any moment except in the
// middle of a write. Its state is global because a process ends only once.
package interrupt

import (
	"context"
	"slices"
	"sync"
)

var (
	mutex    sync.Mutex
	cleanups []*func()
)

// Shield runs a short write to its end, or not at all if ctx has ended. Calls must not nest.
func Shield(ctx context.Context, write func() error) error {
	mutex.Lock()
	defer mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return write()
}

// Finally has cleanup run once: when the result is called, or else in Settle.
func Finally(cleanup func()) func() {
	mutex.Lock()
	defer mutex.Unlock()
	cleanups = append(cleanups, &cleanup)
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		if i := slices.Index(cleanups, &cleanup); i >= 0 {
			cleanups = slices.Delete(cleanups, i, i+1)
			cleanup()
		}
	}
}

// Settle waits for the write in progress, runs the clean-ups, and lets no other write begin. The process must then exit.
func Settle() {
	mutex.Lock()
	for _, cleanup := range slices.Backward(cleanups) {
		(*cleanup)()
	}
}
