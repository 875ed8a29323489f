// Package limit bounds how much a fetch may take in.
package limit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
)

// MaxFiles is the most files and folders that one source may hold.
const MaxFiles = 100_000

var (
	// ErrFiles reports a source with more than MaxFiles entries.
	ErrFiles = fmt.Errorf("more files and folders than the limit of %d", MaxFiles)
	// ErrSize is wrapped by every error about the size limit.
	ErrSize = errors.New("over the size limit")
)

// Size is a limit in bytes.
type Size int64

// Exceeded returns the error that says that subject is larger than s.
func (s Size) Exceeded(subject string) error {
	amount := fmt.Sprintf("%d bytes", s)
	if s%(1<<20) == 0 {
		amount = fmt.Sprintf("%d MiB", s>>20)
	}
	return fmt.Errorf("%s is %w of %s; raise it with --max-size", subject, ErrSize, amount)
}

// Budget is a size limit that concurrent readers share.
type Budget struct {
	Max Size
	// Subject says in the error what was too large.
	Subject string
	spent   atomic.Int64
}

// Spend counts n bytes against the budget.
func (b *Budget) Spend(n int64) error {
	// A size from an archive's header may be anything, so it is checked before it is added.
	if n < 0 || n > int64(b.Max) || b.spent.Add(n) > int64(b.Max) {
		return b.Max.Exceeded(b.Subject)
	}
	return nil
}

// Reader returns a reader that fails, rather than ends, when the budget is spent.
func (b *Budget) Reader(r io.Reader) io.Reader {
	return spendingReader{r, b}
}

// ReadAll reads r to its end. expected is its likely size, or 0.
func (b *Budget) ReadAll(r io.Reader, expected int64) ([]byte, error) {
	if expected > int64(b.Max)-b.spent.Load() {
		return nil, b.Max.Exceeded(b.Subject)
	}
	if expected == 0 {
		return io.ReadAll(b.Reader(r))
	}
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err := buffer.ReadFrom(b.Reader(r))
	return buffer.Bytes(), err
}

type spendingReader struct {
	reader io.Reader
	budget *Budget
}

func (r spendingReader) Read(p []byte) (int, error) {
	n, err := r.reader.Read(p)
	if over := r.budget.Spend(int64(n)); over != nil {
		return 0, over
	}
	return n, err
}
