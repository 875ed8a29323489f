// Package turn makes runs that write to the same folder take turns.
//
// The folder itself is locked, so runs agree whatever their home and cache
// folders are, no file is left in it, and the lock ends with the process.
package turn

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/vendorize/vendorize/internal/support/interrupt"
)

const retryDelay = 20 * time.Millisecond

type turn struct {
	locks []*flock.Flock
	// made are the folders that were created in order to lock them, parents first.
	made []string
}

// Take waits until no other run has any of the folders. Those that are missing
// are created, and end removes them again if they are still empty.
func Take(ctx context.Context, folders ...string) (end func(), err error) {
	places := make([]string, len(folders))
	for i, folder := range folders {
		places[i] = RealPath(folder)
	}
	// With one order for all runs, no two wait for each other.
	slices.SortFunc(places, func(a, b string) int {
		return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
	})
	t := new(turn)
	for i, place := range places {
		if i > 0 && strings.EqualFold(place, places[i-1]) && sameFolder(place, places[i-1]) {
			continue
		}
		if err := t.take(ctx, place); err != nil {
			t.end()
			return nil, err
		}
	}
	return interrupt.Finally(t.end), nil
}

func (t *turn) take(ctx context.Context, folder string) error {
	for ctx.Err() == nil {
		if !t.ensure(folder) {
			return nil // nothing can be written there, and the write will say why
		}
		lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
		err := errors.ErrUnsupported
		if runtime.GOOS != "windows" {
			_, err = lock.TryLockContext(ctx, retryDelay)
		}
		switch {
		case err == nil && isCurrent(lock):
			t.locks = append(t.locks, lock)
			return nil
		case err == nil || errors.Is(err, fs.ErrNotExist):
			_ = lock.Close() // the run before made the folder, and has removed it
		case ctx.Err() == nil:
			return t.takeStandIn(ctx, folder)
		}
	}
	return ctx.Err()
}

// takeStandIn is for Windows and network file systems, which cannot lock a folder.
func (t *turn) takeStandIn(ctx context.Context, folder string) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	file := filepath.Join(cache, "vendorize", "turns", fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ToLower(folder)))))
	lock := flock.New(file)
	if err = os.MkdirAll(filepath.Dir(file), 0o700); err == nil {
		_, err = lock.TryLockContext(ctx, retryDelay)
	}
	if err != nil {
		return fmt.Errorf("cannot keep other runs out of %s: %w", folder, err)
	}
	t.locks = append(t.locks, lock)
	return nil
}

// ensure reports whether the folder exists now.
func (t *turn) ensure(folder string) bool {
	if info, err := os.Stat(folder); err == nil {
		return info.IsDir()
	}
	if parent := filepath.Dir(folder); parent == folder || !t.ensure(parent) {
		return false
	}
	if os.Mkdir(folder, 0o777) == nil {
		t.made = append(t.made, folder)
	}
	info, err := os.Stat(folder)
	return err == nil && info.IsDir()
}

func (t *turn) end() {
	for _, folder := range slices.Backward(t.made) {
		_ = os.Remove(folder) // succeeds only if it is empty
	}
	for _, lock := range t.locks {
		_ = lock.Close()
	}
}

func isCurrent(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

func sameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// RealPath returns an absolute path, with the links resolved in as much of it as exists.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}
