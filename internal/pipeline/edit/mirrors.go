package edit

import (
	"strings"

	"github.com/vendorize/vendorize/internal/kube/image"
)

// mirrors applies the entries of registries.
type mirrors struct {
	byPrefix map[string]mirror
	// used is by the keys as the user wrote them.
	used map[string]bool
}

type mirror struct{ key, target string }

func newMirrors(registries map[string]string) *mirrors {
	m := &mirrors{byPrefix: map[string]mirror{}, used: map[string]bool{}}
	for key, target := range registries {
		prefix, entry := image.FullPrefix(key), mirror{key, strings.TrimRight(target, "/")}
		m.byPrefix[prefix] = entry
		// On Docker Hub, nginx is an official image as well as an organization.
		if official := image.FullName(prefix); strings.HasPrefix(prefix, image.Hub+"/") && m.byPrefix[official].key == "" {
			m.byPrefix[official] = entry
		}
	}
	return m
}

// apply replaces the longest prefix of a name, which is also given in full, and otherwise keeps its spelling.
func (m *mirrors) apply(name, full string) string {
	for end := len(full); end > 0; end = strings.LastIndexByte(full[:end], '/') {
		entry, found := m.byPrefix[full[:end]]
		if !found {
			continue
		}
		m.used[entry.key] = true
		// A mirror may lie inside the prefix that it replaces, and what is there already must not move again.
		if target := image.FullPrefix(entry.target); len(target) >= end && strings.HasPrefix(full+"/", target+"/") {
			return name
		}
		return entry.target + full[end:]
	}
	return name
}
