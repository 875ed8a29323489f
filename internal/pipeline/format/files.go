package format

import (
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// File is a file to write. Within a folder, its path has forward slashes.
type File struct {
	Path string
	Data []byte
}

// fileForEach takes a folder that is empty or ends in a slash.
func fileForEach(objects []*plan.Object, folder, extension string, encode func(*plan.Object) []byte) []File {
	return parallel.Map(objects, func(o *plan.Object) File { return File{folder + resource.FileName(o.Name, extension), encode(o)} })
}

func roots(objects []*plan.Object) []*tree.Node {
	roots := make([]*tree.Node, len(objects))
	for i, o := range objects {
		roots[i] = o.Root
	}
	return roots
}
