package filters

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// declarer names, in the open parts of CRDs, the keys that resources use.
type declarer struct {
	declared declarations
	// samples is nil unless new keys are to be declared. It is keyed by type alone.
	samples map[object.ID][]*tree.Node
}

// declareKeys declares again, in any mode, what earlier runs declared, since a schema must not shrink.
func declareKeys(r *run) {
	d := declarer{declared: r.Ledger.Declared}
	maps.Copy(d.declared, r.declaredEarlier())
	if r.declaring = r.Schemaless == SchemalessDeclare; r.declaring {
		d.learn(r)
	}
	for _, s := range r.subjects {
		if s.is(object.CRD) {
			d.declare(s)
		}
	}
}

func (d *declarer) learn(r *run) {
	d.samples = map[object.ID][]*tree.Node{}
	for _, root := range r.samples() {
		id := object.Identify(root)
		id.Namespace, id.Name = "", ""
		if d.samples[id] = append(d.samples[id], root); builtin.Is(id.GroupKind()) {
			continue
		}
		if installed, _ := r.installedForm(root); installed != nil { // which must fit the new schema too
			d.samples[id] = append(d.samples[id], installed)
		}
	}
}

// schemaPath returns where a CRD has the schema of one of its versions.
func schemaPath(version int) tree.Path {
	return tree.NewPath("spec", "versions").Index(version).Key("schema").Key("openAPIV3Schema")
}

func (d *declarer) declare(s *subject) {
	if d.samples == nil && len(d.declared) == 0 {
		return
	}
	definition := crd.Read(s.root)
	if definition.Legacy {
		s.report(Warning, apiVersionPath, problem{message: "keys cannot be declared in a v1beta1 CRD", remedy: "leave out --kube-version, so that it is converted to v1"})
		return
	}
	for i := range definition.Versions {
		version := &definition.Versions[i]
		key := s.id.Name + "/" + version.Name
		if d.samples == nil && len(d.declared[key]) == 0 {
			continue
		}
		samples := d.samples[object.ID{APIVersion: definition.Kind.Group + "/" + version.Name, Kind: definition.Kind.Kind}]
		path := schemaPath(i)
		if open := outermost(version.OpenPaths()); len(open) > 0 && len(samples)+len(d.declared[key]) == 0 && version.Served {
			s.report(Warning, path, problem{
				message: "there is no sample resource, so vendorize cannot declare the keys under this CRD's open paths, and a key that an operator adds there shows in every plan",
				remedy:  "pass your resources with --with, which declares the keys that they use under " + strings.Join(open, ", "),
			})
		}
		if len(samples)+len(d.declared[key]) == 0 && !crd.IsOpen(version.Schema) {
			continue
		}
		before := tree.Clone(version.Schema)
		if count := d.declareVersion(key, version, samples); count > 0 {
			s.fixed(path, problem{message: fmt.Sprintf("the schema does not name %d keys that are or were in use", count), remedy: "declare them"})
		}
		reportEdits(s, path, before, version.Schema)
	}
}

func (d *declarer) declareVersion(key string, version *crd.Version, samples []*tree.Node) int {
	var usage crd.Usage
	for _, sample := range samples {
		usage.Add(sample)
	}
	for _, path := range d.declared.recall(key) {
		usage.AddPath(path)
	}
	for _, path := range d.declared.recall(key + mixedSuffix) {
		usage.AddMixed(path)
	}
	paths := version.Declare(&usage)
	d.declared.remember(key, paths...)
	d.declared.remember(key+mixedSuffix, usage.Mixed()...)
	return len(paths)
}

// outermost names the first few open paths that lie in no other, leaving out status.
func outermost(paths []tree.Path) []string {
	const most = 3
	var names []string
	var last tree.Path
	for _, path := range paths {
		if path.HasPrefix(statusPath) || len(names) > 0 && path.HasPrefix(last) {
			continue
		}
		if len(names) == most {
			return append(names, "and more")
		}
		name := path.String()
		if len(path) == 0 {
			name = "the root"
		}
		names, last = append(names, name), path
	}
	return names
}

// reportEdits records each keyword that declare changed in a vendor's schema, so that the report accounts for every difference.
func reportEdits(s *subject, path tree.Path, before, after *tree.Node) {
	switch {
	case tree.Equal(before, after):
	case (before == nil || tree.IsMap(before)) && (after == nil || tree.IsMap(after)) && tree.Len(before)+tree.Len(after) > 0:
		old, next := tree.Lookup(before), tree.Lookup(after)
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(tree.Keys(before), tree.Keys(after))))) {
			reportEdits(s, path.Key(key), old(key), next(key))
		}
	default:
		finding := s.report(Info, path, problem{message: "--schemaless declare changes this keyword of the vendor's schema"})
		finding.Fixed, finding.Rule = true, schemalessName
	}
}
