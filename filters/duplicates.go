package filters

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// DuplicateObjects keeps the last of the objects that have one identity.
type DuplicateObjects struct{ Context *Context }

// Name implements [Rule].
func (DuplicateObjects) Name() string { return "duplicate-object" }

// Reason implements [Rule].
func (DuplicateObjects) Reason() string {
	return "Keeps the last definition of an object that the sources define more than once, as `kubectl apply` would. Terraform would try to " +
		"create both, and fail on the second."
}

var alreadyExists = outcome{Rejected, "Cannot create resource that already exists"}

// Filter implements [kio.Filter].
func (f DuplicateObjects) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	r, err := f.Context.start(f, nodes)
	if err != nil {
		return nil, err
	}
	separateHooks(r.subjects)
	last := make(map[string]*subject, len(nodes))
	for _, s := range slices.Backward(r.subjects) {
		if s.leftOut {
			continue
		}
		key := s.id.Key()
		later := last[key]
		if s.id.Name == "" || later == nil {
			last[key] = s
			continue
		}
		s.leftOut = true
		if tree.Equal(s.root, later.root) {
			s.fixed(nil, problem{"the object is defined again at " + later.place(), "keep one", alreadyExists})
		} else {
			s.changed(nil, problem{
				fmt.Sprintf("the object is defined differently at %s and at %s; the last one counts, as with kubectl", s.place(), later.place()),
				"remove the one that you do not want",
				alreadyExists,
			})
		}
	}
	return r.finish(), nil
}
