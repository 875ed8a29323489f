package state

import (
	"encoding/base64"
	"regexp"
	"strings"
	"sync"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

const longestAddress = 1000

// notInName finds what no name or path has: an escape, an assignment, a key of YAML, or more letters in a row than a digest.
var notInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\\=]|: |[A-Za-z0-9+]{65}`) })

// keyMayBeSecret reports whether a key in the address is no mere name. With for_each it can be a whole manifest, or a Secret's value.
func (i *Instance) keyMayBeSecret(attributes *tree.Node) bool {
	if !strings.Contains(i.Address, `["`) {
		return false
	}
	if strings.EqualFold(i.ID.Kind, "Secret") {
		manifest := manifestIn(attributes)
		for _, data := range []*tree.Node{tree.Get(attributes, "data"), tree.Get(manifest, "data"), tree.Get(manifest, "stringData")} {
			for _, value := range tree.Fields(data) {
				decoded, _ := base64.StdEncoding.DecodeString(value.Value)
				for _, text := range []string{value.Value, string(decoded)} {
					if strings.Contains(i.Address, `["`+text+`"]`) && !strings.Contains(i.ID.String(), text) {
						return true
					}
				}
			}
		}
	}
	return len(i.Address) > longestAddress || notInName().MatchString(i.Address)
}
