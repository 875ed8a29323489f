package render

import (
	"cmp"
	"maps"
	"slices"
)

// otherObjects returns the objects that some templates write in a later pass, with the generated values that the first pass has in the same places.
func (j *job) otherObjects(c *Chart, first, p *pass, templates []string) ([]Object, error) {
	if len(templates) == 0 {
		return nil, nil
	}
	early := p
	if j.readsClock { // two more passes from the same markers show what depends on it
		early, p = p.at(p.revision, p.cluster), p.at(p.revision, p.cluster)
		early.table, early.late = p.table.Fork(), false
		misuses := len(p.table.Misuses)
		if err := cmp.Or(early.run(false), p.run(false)); err != nil {
			return nil, err
		}
		p.table.Misuses = p.table.Misuses[:misuses]
	}
	objects, err := j.objects(p, early, templates)
	if !p.table.HasGenerated() {
		return objects, err
	}
	places := map[string]string{}
	for _, o := range slices.Backward(c.Objects) {
		maps.Copy(places, p.table.Places(o.Root))
	}
	for _, name := range templatesOf(p, first) {
		if !p.writesOtherwise(first, name) {
			j.identity.Match(first.outputs[name], p.outputs[name])
		}
	}
	for _, o := range objects {
		own := p.table.Places(o.Root)
		for _, place := range slices.Sorted(maps.Keys(own)) {
			j.identity.Match(places[place], own[place])
		}
	}
	j.identity.Join()
	return objects, err
}

// at returns a pass for another revision.
func (p *pass) at(revision int, cluster cluster) *pass {
	return &pass{job: p.job, table: p.table, values: p.values, late: p.late, thorough: true, revision: revision, cluster: cluster}
}

// differsFrom returns the templates that wrote something else in another pass.
func (p *pass) differsFrom(other *pass) []string {
	return slices.DeleteFunc(templatesOf(p, other), func(name string) bool { return !p.writesOtherwise(other, name) })
}

func (p *pass) writesOtherwise(other *pass, template string) bool {
	return p.table.Evaluate(p.outputs[template], nil) != other.table.Evaluate(other.outputs[template], nil)
}
