package format

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// File is a file to write. Within a folder, its path has forward slashes.
type File struct {
	Path string
	Data []byte
}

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

// fileForEach takes a folder that is empty or ends in a slash.
func fileForEach(objects []*plan.Object, folder, extension string, encode func(*plan.Object) []byte) []File {
	return parallel.Map(objects, func(o *plan.Object) File { return File{folder + FileName(o.Name, extension), encode(o)} })
}

func roots(objects []*plan.Object) []*tree.Node {
	roots := make([]*tree.Node, len(objects))
	for i, o := range objects {
		roots[i] = o.Root
	}
	return roots
}
