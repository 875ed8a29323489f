package lock

import (
	"fmt"
	"sync"
	"testing"
)

func TestConcurrentEditsKeepEveryPin(t *testing.T) {
	const bundles = 20
	dir, cache := t.TempDir(), t.TempDir()
	var runs sync.WaitGroup
	for i := range bundles {
		runs.Go(func() {
			if err := Edit(dir, cache, func(l *Lock) { l.Set(fmt.Sprint("bundle", i), []Entry{{Source: "a", Digest: "b"}}) }); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if l, err := Read(dir); err != nil || len(l.Bundles) != bundles {
		t.Errorf("got %+v, %v", l, err)
	}
}
