package config

import (
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// Rule is a name that findings carry and that skip accepts.
type Rule struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Rules returns every rule, in the order in which they run.
func Rules() []Rule {
	rules := []Rule{
		{report.RuleSources, "Reports a file in a folder that is skipped because it is no manifest or is earlier output, a source with no objects, a kustomization that is not built, and a remote base that the lock does not pin."},
		{report.RuleCharts, "Reports a value that the chart does not have, a `lookup`, which finds nothing, a hook that Helm would drop, and settings for Helm in a bundle that has no chart."},
		{report.RuleUnrepeatable, "Refuses a value that a chart makes anew at each rendering, where no Terraform resource can make it once instead. It cannot be skipped."},
		{report.RuleDuplicateKey, "Reports a key that a map sets twice to different values. The last one counts, as with kubectl."},
	}
	for _, rule := range filters.All(nil, filters.Settings{}) {
		rules = append(rules, Rule{rule.Name(), rule.Reason()})
	}
	return append(rules,
		Rule{report.RuleOverrides, "Reports what `patches`, `objects` and `--computed` changed, and a selector or path in them that matches nothing."},
		Rule{report.RuleImages, "Reports what `images` and `registries` changed, an entry in them that matches nothing, and an image that they would change but that is named elsewhere than in the `image` of a container."},
		Rule{report.RuleAddress, "Reports objects whose Terraform addresses would collide, and which therefore get a suffix made from their identity."},
		Rule{report.RuleImport, "Warns of what an import can destroy, print, reset or leave behind. It refuses to write an import block for a schemaless resource, which `kubernetes_manifest` would destroy and recreate. A resource that may still be schemaless in the cluster gets `prevent_destroy` while it is imported."},
		Rule{report.RuleMovedFrom, "With `--moved-from`, reports the objects and the instances in the state that it could not match, and refuses blocks that would act on the wrong object. It cannot be skipped."},
		Rule{report.RuleStateless, "Warns of what an output cannot carry: declared keys where there is no folder to remember them, statuses and per-object settings in `map` and `external`, and the source of a provider that flat output needs."},
		Rule{report.RuleHandover, "Keeps an object whose `apiVersion` or CRD changes. It moves the object to a new address with `removed` and `import` blocks, or refuses the regeneration and gives the commands that keep it. Only `--accept` turns it off."},
		Rule{report.RuleUnprepared, "Warns when an object changes whose installed form has no defaults written out, as in output of an earlier vendorize. Such an update may fail or keep old values."},
		Rule{report.RuleImmutable, "Refuses a regeneration that changes an immutable field of an object that holds data or an IP address, and gives the steps that keep them. Only `--accept` turns it off."},
		Rule{report.RuleGenerated, "Refuses to put a newly generated password or certificate where the cluster has one already, as with `--import`. Only `--accept` turns it off."},
		Rule{report.RuleRemoval, "Refuses a regeneration that would drop an object that holds data: a CRD, a Namespace, a claim, a volume, a Secret, a StatefulSet that deletes its claims, a custom resource, or an object that its vendor has marked to be kept. A Secret that is only renamed by a content hash may go. Only `--allow-removal` turns it off."},
	)
}

func checkRule(name string) (Rule, error) {
	rules := Rules()
	switch i := slices.IndexFunc(rules, func(r Rule) bool { return r.Name == name }); {
	case i < 0:
		return Rule{}, fmt.Errorf("there is no rule %q; `vendorize rules` lists them", name)
	case name == report.RuleVariables:
		return Rule{}, fmt.Errorf("the rule %q cannot be skipped, since it keeps sensitive values out of plans", name)
	case name == report.RuleUnrepeatable:
		return Rule{}, fmt.Errorf("the rule %q cannot be skipped, since there is no value to write", name)
	case name == report.RuleMovedFrom:
		return Rule{}, fmt.Errorf("the rule %q cannot be skipped, since it keeps Terraform from destroying objects", name)
	case name == report.RuleRemoval:
		return Rule{}, fmt.Errorf("the rule %q cannot be skipped; name the objects with --allow-removal", name)
	case name == report.RuleImmutable || name == report.RuleHandover || name == report.RuleGenerated:
		return Rule{}, fmt.Errorf("the rule %q cannot be skipped; name the objects with --accept", name)
	default:
		return rules[i], nil
	}
}
