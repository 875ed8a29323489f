package filters

import (
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
)

// Settings are the settings of all rules. The zero value gives the defaults.
type Settings struct {
	// Include and Exclude are selectors: KIND[.GROUP][/[NAMESPACE/]NAME], with globs.
	Include, Exclude []string
	// Namespace is where an object that names none will go.
	Namespace string
	// KubeVersion is the target cluster, such as "1.34".
	KubeVersion       string
	Status            StatusMode
	Schemaless        SchemalessMode
	StripDescriptions bool
	// Skip names the rules that change and report nothing, apart from their guards.
	Skip []string
	// KeepBookkeeping is for a pipeline whose reader or orchestrator needs its annotations back.
	KeepBookkeeping bool
}

// options are settings that have been read.
type options struct {
	Settings
	// selectors has those of Include, and then those of Exclude.
	selectors []object.Selector
	// release is zero if no version is given.
	release builtin.Release
}

func (s Settings) read() (o options, err error) {
	if !slices.Contains([]StatusMode{"", StatusAuto, StatusStrip, StatusRelocate, StatusKeep}, s.Status) {
		return o, fmt.Errorf("unknown status mode %q", s.Status)
	}
	if !slices.Contains([]SchemalessMode{"", SchemalessAnnotate, SchemalessDeclare, SchemalessIgnore}, s.Schemaless) {
		return o, fmt.Errorf("unknown schemaless mode %q", s.Schemaless)
	}
	o.Settings = s
	if o.selectors, err = object.ParseSelectors(slices.Concat(s.Include, s.Exclude)); err == nil && s.KubeVersion != "" {
		o.release, err = builtin.ParseRelease(s.KubeVersion)
	}
	return o, err
}
