package filters

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// declarer names, in the open parts of CRDs, the keys that resources use.
type declarer struct {
	declared map[string][]string
	// samples is nil unless new keys are to be declared. It is keyed by type alone.
	samples map[object.ID][]*tree.Node
}

func (d *declarer) learn(nodes []*yaml.RNode) {
	d.samples = map[object.ID][]*tree.Node{}
	for _, node := range nodes {
		root := node.YNode()
		id := object.Identify(root)
		id.Namespace, id.Name = "", ""
		d.samples[id] = append(d.samples[id], root)
	}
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
		path := tree.NewPath("spec", "versions").Index(i).Key("schema").Key("openAPIV3Schema")
		if open := outermost(version.OpenPaths()); len(open) > 0 && len(samples)+len(d.declared[key]) == 0 && version.Served {
			s.report(Warning, path, problem{
				message: "there is no sample resource, so the keys under its open paths are not declared, and a key that an operator adds there shows in every plan",
				remedy:  "pass your resources with --with, which declares the keys that they use under " + strings.Join(open, ", "),
			})
		}
		if count := d.declareVersion(key, version, samples); count > 0 {
			s.fixed(path, problem{message: fmt.Sprintf("the schema does not name %d keys that are or were in use", count), remedy: "declare them"})
		}
	}
}

func (d *declarer) declareVersion(key string, version *crd.Version, samples []*tree.Node) int {
	var usage crd.Usage
	for _, sample := range samples {
		usage.Add(sample)
	}
	for _, text := range d.declared[key] {
		if path, err := tree.ParsePath(text); err == nil {
			usage.AddPath(path)
		}
	}
	paths := version.Declare(&usage)
	if len(paths) > 0 {
		all := slices.Clone(d.declared[key])
		for _, path := range paths {
			all = append(all, path.String())
		}
		slices.Sort(all)
		d.declared[key] = slices.Compact(all)
	}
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
