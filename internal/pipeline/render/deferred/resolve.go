package deferred

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Resolver turns the markers in objects into Terraform's expressions.
type Resolver struct {
	Target             facts.Target
	Release, Namespace string
	Earlier            memory.Memory
	// Taken holds the addresses that are given out. The charts of one output share it.
	Taken map[string]bool
	// Withheld holds texts that the expression for a checksum must not spell out.
	Withheld []string

	resolution Resolution
	table      *Table
	recipes    []*recipe
	texts      []heldText
	doubtful   []*recipe
	landings   map[*recipe][]landing
	addresses  map[*recipe]string
	made       map[*recipe][]resource.Generated
}

// Resolution holds, by object, the values for which there is no expression, and the resources that the expressions need.
type Resolution struct {
	Problems map[*tree.Node][]Problem
	// Restarting holds the annotations that are to change at each upgrade, and have a fixed value so far.
	Restarting []*tree.Node
	needs      map[*tree.Node][]resource.Generated
}

// Problem is a value of an object that cannot be written.
type Problem struct {
	Path, Message string
	// Variable is nil if the cause is something that the chart generates.
	Variable *Variable
	// NeedsState is set if an output with state could hold the value.
	NeedsState bool
}

// Resolve replaces every marker in the objects. A value that has a problem becomes plain text.
func (r *Resolver) Resolve(table *Table, roots []*tree.Node) Resolution {
	if table.IsEmpty() {
		return Resolution{}
	}
	r.table, r.resolution = table, Resolution{Problems: map[*tree.Node][]Problem{}, needs: map[*tree.Node][]resource.Generated{}}
	r.landings, r.addresses, r.made = map[*recipe][]landing{}, map[*recipe]string{}, map[*recipe][]resource.Generated{}
	for _, root := range roots {
		r.land(root)
	}
	r.name()
	for _, root := range roots {
		repeats := table.findRepeats(root)
		tree.Walk(root, func(path tree.Path, n *tree.Node) bool {
			for i := 0; tree.IsMap(n) && i < len(n.Content); i += 2 {
				if key := n.Content[i]; table.Holds(key.Value) {
					r.refuse(root, path, key, Problem{Message: "the chart makes it a key of this map", Variable: table.variableIn(key.Value)})
				}
			}
			if tree.IsScalar(n) && table.Holds(n.Value) {
				r.resolveValue(root, path, n)
			}
			return true
		})
		for _, repeat := range repeats {
			repeat.unroll()
		}
	}
	return r.resolution
}

func (r *Resolver) resolveValue(root *tree.Node, path tree.Path, n *tree.Node) {
	s := site{Resolver: r, inAnnotation: isAnnotation(path)}
	s.nested = r.Target.ModuleOf(object.Identify(root)) != ""
	var value *tree.Node
	if tree.IsUnknown(n) { // an edit has joined it with a variable of its own
		value = hcl.Expression(r.table.rewrite(n.Value, func(p piece) string { return "${" + s.text(p.text).Value + "}" }))
	} else {
		value = s.scalar(n)
	}
	if object.MustBeKnown(root, path) {
		s.problem = &Problem{Message: "the chart makes it part of an object's identity, of a CRD's schema or of a status", Variable: r.table.variableIn(n.Value)}
	}
	if s.problem != nil {
		r.refuse(root, path, n, *s.problem)
		return
	}
	if tree.Replace(n, value); s.hashesChance && restartsPods(path) && r.Target.HasBlocks() {
		r.resolution.Restarting = append(r.resolution.Restarting, n)
	}
	for _, used := range s.used {
		needs := slices.Clone(r.resources(used.recipe))
		if s.nested {
			needs[0].Passed = used.attribute
		}
		r.resolution.needs[root] = append(r.resolution.needs[root], needs...)
	}
}

func (r *Resolver) refuse(root *tree.Node, path tree.Path, n *tree.Node, problem Problem) {
	problem.Path = r.table.Readable(path.String())
	r.resolution.Problems[root] = append(r.resolution.Problems[root], problem)
	// A word that is valid in a name and in base64 keeps the rules from adding findings of their own.
	tree.Replace(n, tree.String(r.table.rewrite(n.Value, func(piece) string { return "anything" })))
}

// Generated returns the resources that some objects need, in the order of their addresses.
func (r Resolution) Generated(roots []*tree.Node) []resource.Generated {
	byAddress := map[string]resource.Generated{}
	for _, root := range roots {
		for _, g := range r.needs[root] {
			g.Passed = cmp.Or(g.Passed, byAddress[g.Address].Passed)
			byAddress[g.Address] = g
		}
	}
	return slices.SortedFunc(maps.Values(byAddress), func(a, b resource.Generated) int { return cmp.Compare(a.Address, b.Address) })
}

// resources returns the resource that makes a value, and then each one that it follows from.
func (r *Resolver) resources(made *recipe) []resource.Generated {
	if r.made[made] == nil {
		within := site{Resolver: r}
		r.made[made] = []resource.Generated{r.describe(made, &within)}
		for _, used := range within.used {
			for _, g := range r.resources(used.recipe) {
				if !slices.ContainsFunc(r.made[made], func(known resource.Generated) bool { return known.Address == g.Address }) {
					r.made[made] = append(r.made[made], g)
				}
			}
		}
	}
	return r.made[made]
}

func (r *Resolver) describe(made *recipe, within *site) resource.Generated {
	first := r.landings[made][0]
	g := resource.Generated{Address: r.addresses[made], Arguments: tree.Clone(made.arguments), Holder: first.root, Path: first.path, Cosmetic: true, Doubtful: slices.Contains(r.doubtful, made)}
	for _, at := range r.landings[made] {
		g.Places, g.Cosmetic = append(g.Places, at.place, at.qualified), g.Cosmetic && isAnnotation(at.path)
	}
	if resource.IsPassword(g.Address) && !slices.ContainsFunc(r.landings[made], func(at landing) bool { return !restartsPods(at.path) }) {
		g.RenewedBy = r.Release
	}
	g.Places = slices.Compact(slices.Sorted(slices.Values(g.Places)))
	if made.subject != "" {
		g.Subject = within.text(made.subject)
	}
	tree.Walk(g.Arguments, func(_ tree.Path, n *tree.Node) bool {
		if tree.IsString(n) {
			tree.Replace(n, within.text(n.Value))
		}
		return true
	})
	return g
}
