package filters

import (
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var duplicateObjects = rule{
	name: "duplicate-object",
	reason: "Keeps the last definition of an object that the sources define more than once, as `kubectl apply` would. Terraform would try to " +
		"create both, and fail on the second.",
	run: func(r *run) {
		separateHooks(r.subjects)
		last := make(map[string]*subject, len(r.subjects))
		for _, s := range slices.Backward(r.subjects) {
			if s.leftOut {
				continue
			}
			key := fmt.Sprint(s.facts.Form.When, s.facts.Form.Picks, s.id.Key()) // a later rule joins the forms of an object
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
	},
}

var alreadyExists = outcome{Rejected, "Cannot create resource that already exists"}
