package resource

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// FileName returns a name that is safe on Windows and on case-blind file systems,
// for a resource name. Terraform would read *_override.tf as an override file,
// and every name has an underscore so that none is a device or one of the fixed files.
func FileName(resourceName, extension string) string {
	const longest = 100
	name := strings.ToLower(resourceName)
	if len(name) > longest || strings.HasSuffix(name, "_override") || !strings.Contains(name, "_") {
		sum := sha256.Sum256([]byte(name))
		name = fmt.Sprintf("%s_%x", name[:min(len(name), longest-9)], sum[:4])
	}
	return name + extension
}
