package resource

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// BaseName is the name that tfk8s gives, so that its users keep their state.
// Names are in users' state, so this and Suffixed must never change.
func BaseName(id object.ID) string {
	name := id.Kind
	if id.Namespace != "" && id.Namespace != "default" {
		name += "_" + id.Namespace
	}
	name = Underscored(name + "_" + id.Name)
	if !tree.IsIdentifier(name) {
		return "_" + name
	}
	return name
}

// Underscored returns text in lower case, with an underscore for each character that is no letter or digit.
func Underscored(text string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, text))
}

// Suffixed tells a name from others with a hash of what it stands for.
func Suffixed(name, identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%s_%x", name, sum[:4])
}
