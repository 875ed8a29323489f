package change

import (
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/defaults"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// guardUnprepared warns of a change to an object whose installed form left its defaults to the server.
func guardUnprepared(c *Change) []Hazard {
	o, installed := c.After, c.edited()
	if installed == nil || !o.Limits().ResendsValues || c.Before.ResourceType == "" && c.output.Target.HasBlocks() || o.RunsAsHook() || o.ReplacedOnChange() || c.Retyped() {
		return nil
	}
	lacksDefaults := func(root *tree.Node) bool { return defaults.Fill(tree.Clone(root), builtin.Oldest) > 0 }
	if !c.earlier.Unprepared && (!lacksDefaults(installed) || lacksDefaults(o.Root)) || !o.differsFrom(installed) {
		return nil
	}
	return []Hazard{{
		Kind: Kind{report.RuleUnprepared, "object-changed"}, Gate: Warned, Mild: true,
		Message: "the object changes, but an earlier vendorize wrote its installed form without the server's defaults, so the apply may fail or keep old values",
		Steps:   Steps{First: "regenerate from the sources that are installed, apply that, and only then regenerate from the new ones"},
	}}
}
