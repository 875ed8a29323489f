package filters

import (
	"slices"
	"sync"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// earlier answers the rules' questions about the earlier output. No other file reads it.
type earlier struct {
	brief *facts.Brief
	// apis leaves names out, since the rules have yet to settle them.
	apis func() map[object.ID]bool
}

func newEarlier(brief *facts.Brief) earlier {
	return earlier{brief, sync.OnceValue(func() map[object.ID]bool {
		apis := map[object.ID]bool{}
		for _, o := range brief.Memory.Objects {
			apis[object.ID{APIVersion: o.ID.APIVersion, Kind: o.ID.Kind}] = true
		}
		return apis
	})}
}

// isRemembered reports whether the next run will know of this one's output.
func (e earlier) isRemembered() bool { return e.brief.Memory.Lasts }

// isImporting reports whether the objects exist already, in a form that is not known.
func (e earlier) isImporting() bool { return e.brief.Importing }

func (e earlier) declaredEarlier() declarations { return e.brief.Memory.Declared }

// installedForm returns a resource as it was written in the same version, or nil, and whether Terraform has it in that version.
func (e earlier) installedForm(root *tree.Node) (form *tree.Node, managed bool) {
	id := object.Identify(root)
	if before := e.brief.Memory.Object(id); before.ID.APIVersion == id.APIVersion {
		return before.Written().Manifest, before.ResourceType != ""
	}
	return nil, false
}

// installedSchema returns the schema that a resource had under the named CRD, and whether that is known.
func (e earlier) installedSchema(root *tree.Node, definition string) (*tree.Node, bool) {
	return e.brief.Memory.Schema(object.Identify(root), definition)
}

func (s *subject) remembered() memory.Object { return s.run.brief.Memory.Object(s.id) }

// installedID is empty for a new object.
func (s *subject) installedID() object.ID { return s.remembered().ID }

// installed returns the object as the last run wrote it, in any version, or nil.
func (s *subject) installed() *tree.Node { return s.remembered().Written().Manifest }

func (s *subject) wasComputed(path tree.Path) bool {
	return slices.Contains(s.remembered().Written().Computed, path.String())
}

// apiIsInstalled reports whether Terraform has any object of this kind and version.
func (s *subject) apiIsInstalled() bool {
	return s.forTerraform && s.run.apis()[object.ID{APIVersion: s.id.APIVersion, Kind: s.id.Kind}]
}

// releaseIsWritten reports whether the earlier output has the object's release, as the chart renders it now.
func (s *subject) releaseIsWritten() bool {
	return s.run.brief.Memory.Releases[s.facts.Release.Name] == s.facts.Release.Digest
}
