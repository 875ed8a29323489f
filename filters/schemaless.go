package filters

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/object"
)

// SchemalessMode says what becomes of the open parts of CRDs. Empty is SchemalessAnnotate.
type SchemalessMode string

// The modes.
const (
	SchemalessAnnotate SchemalessMode = "annotate"
	SchemalessDeclare  SchemalessMode = "declare" // annotates too
	SchemalessIgnore   SchemalessMode = "ignore"
)

// Schemaless finds, records and declares the parts of CRDs that have no schema.
type Schemaless struct {
	Context *Context
	Mode    SchemalessMode
	// Declared holds the keys that earlier runs declared, as paths by "CRD name/version".
	// They are declared again in any mode, since a schema must not shrink. If it
	// is not nil, Filter adds the keys that it declares.
	Declared map[string][]string
}

// Name implements [Rule].
func (Schemaless) Name() string { return "schemaless" }

// Reason implements [Rule].
func (Schemaless) Reason() string {
	return "Finds the parts of each CRD that have no schema or accept any key, and lists them in the annotation `vendorize.dev/schemaless`. " +
		"For each resource that uses such a part, it says what Terraform will do. With `--schemaless declare` it adds the keys that you use " +
		"to the CRD's schema, so that Terraform can update the resource in place."
}

// Filter implements [kio.Filter].
func (f Schemaless) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	mode := cmp.Or(f.Mode, SchemalessAnnotate)
	if !slices.Contains([]SchemalessMode{SchemalessAnnotate, SchemalessDeclare, SchemalessIgnore}, mode) {
		return nil, fmt.Errorf("unknown schemaless mode %q", mode)
	}
	r, err := f.Context.start(f, nodes)
	if err != nil {
		return nil, err
	}
	if mode != SchemalessIgnore {
		r.each(annotateOpenPaths)
	}
	d := declarer{declared: map[string][]string{}}
	maps.Copy(d.declared, r.ledger.Brief.Memory.Declared)
	maps.Copy(d.declared, f.Declared)
	if mode == SchemalessDeclare {
		d.learn(slices.Concat(r.context.With, nodes), r.ledger.Brief.Memory)
	}
	r.context.declaring = mode == SchemalessDeclare
	for _, s := range r.subjects {
		if s.is(object.CRD) {
			d.declare(s)
		}
	}
	if r.ledger.Declared = d.declared; f.Declared != nil {
		maps.Copy(f.Declared, d.declared)
	}
	if mode != SchemalessIgnore {
		index := r.index()
		r.each(func(s *subject) {
			if definition := index[s.id.GroupKind()]; s.foreseen.Typed && !s.isBuiltIn() {
				reportOpenUse(s, definition, r.declareRemedy(definition), r.context.declaring && !r.emits(definition))
			}
		})
	}
	return r.finish(), nil
}
