package fetch

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/address"
)

// invalidPrefix is a kind that never parses, so that hiding part of a bad
// address cannot turn it into a good one.
const invalidPrefix = "invalid::"

// parse lets an existing local path win over any other reading of raw.
func (c *Client) parse(raw string) (address.Address, error) {
	if c.exists(raw) {
		return address.Literal(raw), nil
	}
	return address.Parse(raw)
}

// Identify returns the spelling of an address that a lock file keys on, and
// whether the source is remote. The spelling holds no credentials, stays the
// same when they change, and identifies as itself.
func (c *Client) Identify(raw string) (id string, remote bool) {
	if c.exists(raw) {
		return raw, false
	}
	parsed, err := address.Parse(raw)
	switch {
	case err != nil:
		return invalidPrefix + address.Hide(strings.TrimPrefix(raw, invalidPrefix)), true
	case parsed.Kind != address.Local:
		return parsed.ID(), true
	case address.Hide(raw) == raw || c.exists(parsed.Path) && len(parsed.Query) == 0:
		return raw, false
	}
	return invalidPrefix + address.Hide(raw), true
}

func (c *Client) exists(name string) bool {
	if name == "" || strings.Contains(name, "://") {
		return false
	}
	_, err := os.Lstat(c.localPath(name))
	return err == nil
}

// localPath does not clean name: after a link, ".." is not the lexical parent.
func (c *Client) localPath(name string) string {
	if c.Dir == "" || filepath.IsAbs(name) {
		return name
	}
	return c.Dir + string(filepath.Separator) + name
}
