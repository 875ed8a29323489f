package filters

import (
	"slices"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

const oldProviders = "providers 2.11 to 2.32 replace the resource on a change under any open path"

// reportOpenUse says what Terraform will do about the open paths that a resource uses.
// It is powerless where keys are to be declared and the CRD is not in the output.
func reportOpenUse(s *subject) {
	version, remedy, powerless := s.version(), s.declareRemedy(), s.run.declaring && !s.definitionIsEmitted()
	if version == nil {
		if powerless {
			s.report(Warning, apiVersionPath, problem{message: "no keys can be declared for this resource, since its CRD is not in the output", remedy: remedy})
		}
		return
	}
	prefix := ""
	if powerless {
		prefix = "its CRD is not in the output, so no keys can be declared; "
	}
	if version.Schemaless() {
		s.facts.OpenPaths = []resource.OpenPath{{Replaces: true}}
		s.report(Warning, nil, problem{
			prefix + "the resource is schemaless, so Terraform replaces it at any change, even a key that its operator adds; " + oldProviders,
			remedy,
			outcome{Replaced, "This custom resource does not have an associated OpenAPI schema."},
		})
		s.report(Info, nil, problem{
			"the resource is schemaless, so every plan makes a dry run, which fails on a field conflict or on admission that refuses dry runs",
			remedy,
			outcome{DryRun, "Dry-run failed for non-structured resource"},
		})
		return
	}
	var outer tree.Path // the last open path that was reported as a whole
	crd.WalkResource(s.root, version.Schema, func(use crd.Use) bool {
		if use.Schema == nil || !crd.IsOpen(use.Schema) {
			return use.Schema != nil
		}
		unnamedKeys := crd.IsDynamic(use.Schema) && tree.IsMap(use.Value) && tree.Len(use.Value) > 0
		outermost := outer == nil || !use.Path.HasPrefix(outer)
		if unnamedKeys || outermost {
			s.facts.OpenPaths = append(s.facts.OpenPaths, resource.OpenPath{Path: slices.Clone(use.Path)})
		}
		if unnamedKeys {
			severity := Info
			if len(use.Path) == 1 || powerless { // operators commonly add to spec itself
				severity = Warning
			}
			s.report(severity, use.Path, problem{
				message: prefix + "this path is schemaless: Terraform updates it in place, but a key that an operator adds here shows in every plan; " + oldProviders,
				remedy:  remedy,
			})
		} else if outermost {
			s.report(Info, use.Path, problem{
				message: "this path is schemaless: Terraform updates it in place; " + oldProviders,
				remedy:  "use hashicorp/kubernetes 2.33.0 or later",
			})
			outer = slices.Clone(use.Path)
		}
		return !crd.IsDynamic(use.Schema)
	})
}
