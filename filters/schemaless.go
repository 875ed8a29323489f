package filters

// SchemalessMode says what becomes of the open parts of CRDs. Empty is SchemalessAnnotate.
type SchemalessMode string

// The modes.
const (
	SchemalessAnnotate SchemalessMode = "annotate"
	SchemalessDeclare  SchemalessMode = "declare" // annotates too
	SchemalessIgnore   SchemalessMode = "ignore"
)

const schemalessName = "schemaless"

var schemaless = rule{
	name: schemalessName,
	reason: "Finds the parts of each CRD that have no schema or accept any key, and lists them in the annotation `vendorize.dev/schemaless`. " +
		"For each resource that uses such a part, it says what Terraform will do. With `--schemaless declare` it adds the keys that you use " +
		"to the CRD's schema, so that Terraform can update the resource in place.",
	run: func(r *run) {
		if r.Schemaless != SchemalessIgnore {
			r.each(annotateOpenPaths)
		}
		declareKeys(r)
		r.indexDefinitions() // some of which had no schema until now
	},
	visit: func(s *subject) {
		if s.run.Schemaless != SchemalessIgnore && s.foreseen.Typed && !s.isBuiltIn() {
			reportOpenUse(s)
		}
	},
}
