package fetch

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/vendorize/vendorize/fetch/internal/address"
)

// confirmation remembers which spellings of a pinned address gave its digest.
// A lock leaves out whatever may be a credential, but ?key=a and ?key=b may
// well be two files, so the cache must not answer for one that it has never seen.
type confirmation struct {
	folder, file string
	// doubtful is set if the address has such a parameter.
	doubtful bool
}

func (c cache) confirmation(a address.Address, digest string) confirmation {
	if c == "" || a.Kind != address.HTTP && a.Kind != address.Helm {
		return confirmation{}
	}
	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(digest+" "+text))) }
	folder, doubtful := filepath.Join(string(c), "confirmed", hash(a.ID())), a.Doubtful()
	return confirmation{folder, filepath.Join(folder, hash(doubtful.String())), len(doubtful) > 0}
}

// needed reports whether only a download can tell that the address still gives the digest.
func (c confirmation) needed() bool {
	_, err := os.Stat(c.file)
	return err != nil && (c.doubtful || c.hasOthers())
}

func (c confirmation) hasOthers() bool {
	_, err := os.Stat(c.folder)
	return err == nil
}

// record is best effort: without it the next run only asks again.
func (c confirmation) record() {
	if c.needed() && os.MkdirAll(c.folder, 0o700) == nil {
		_ = os.WriteFile(c.file, nil, 0o600)
	}
}
