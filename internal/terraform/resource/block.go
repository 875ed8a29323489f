package resource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// Blocks returns each resource's block, and those that serve it.
func Blocks(resources ...*Resource) []byte {
	size := 0
	for _, r := range resources {
		size += emit.SizeHint(r.Root)*5/4 + 256 // and the block's other arguments
	}
	w := hcl.NewWriter(size)
	for _, r := range resources {
		r := r.asWritten()
		if r.writeBlock(w); r.Trigger != "" {
			r.writeTriggerBlock(w)
		}
		if r.Checked {
			r.writeResultBlocks(w)
		}
		if r.Again != nil {
			if r.Again.writeBlock(w); r.Checked {
				r.Again.writeResultBlocks(w)
			}
		}
		if r.Type.Limits().OnlySecrets {
			r.writeSecretValues(w)
			r.writeEntryHelpers(w)
		}
		if r.Forgets != "" {
			WriteRemoved(w, r.Forgets, "A state that has the object at this address forgets it there, and never destroys it. Import it to keep managing it.")
		}
		r.writeKeyBlocks(w)
		if r.Status != nil {
			r.writeStatusBlock(w)
		}
		if r.TakesOver {
			r.writeTakeOverBlock(w)
		}
	}
	return w.Bytes()
}

func (r *Resource) writeBlock(w *hcl.Writer) {
	r = r.asWritten()
	w.Block(fmt.Sprintf("resource %q %q", r.Type.Name(), r.Name), func() {
		r.writeCount(w)
		r.writeProvider(w)
		r.Type.writeArguments(w, r)
		dependsOn := slices.Clip(r.DependsOn)
		if r.TakesOver {
			dependsOn = append(dependsOn, r.takeOverAddress())
		}
		if len(dependsOn) > 0 {
			w.Attribute("depends_on", hcl.Expressions(dependsOn))
		}
		if lifecycle := r.lifecycle(); tree.Len(lifecycle) > 0 {
			w.Block("lifecycle", func() { w.Attributes(lifecycle) })
		}
	})
}

func (r *Resource) writeProvider(w *hcl.Writer) {
	if r.ProviderAlias != "" {
		w.Attribute("provider", hcl.Expression(r.Type.Provider().Name+"."+r.ProviderAlias))
	}
}

// WriteRemoved writes the block that takes an address out of the state, and leaves its object in the cluster.
func WriteRemoved(w *hcl.Writer, address string, comments ...string) {
	w.Block("removed", func() {
		w.Attribute("from", hcl.Expression(address))
		w.Block("lifecycle", func() { w.Attribute("destroy", tree.Bool(false)) })
	}, comments...)
}

func (r *Resource) lifecycle() *tree.Node {
	arguments := tree.Map()
	if r.GoesLast {
		tree.Append(arguments, "create_before_destroy", tree.Bool(true))
	}
	if r.PreventDestroy {
		tree.Append(arguments, "prevent_destroy", tree.Bool(true))
	}
	switch {
	case r.Once:
		tree.Append(arguments, "ignore_changes", hcl.Expressions(r.Type.contentArguments()))
	case r.Type.Limits().OnlySecrets:
		tree.Append(arguments, "ignore_changes", hcl.Expressions(r.ignoredInSecret()))
	case len(r.Frozen) > 0:
		tree.Append(arguments, "ignore_changes", hcl.Expressions(appendNew(nil, r.Frozen, func(p tree.Path) string { return "manifest." + p.String() })))
	}
	var triggers []string
	if r.Trigger != "" {
		triggers = []string{TriggerAddress(strings.TrimSuffix(r.Name, AgainSuffix))}
		if r.Checked {
			triggers = append(triggers, r.retryTrigger())
		}
	}
	if triggers = append(triggers, r.Renewals...); len(triggers) > 0 {
		tree.Append(arguments, "replace_triggered_by", hcl.Expressions(triggers))
	}
	return arguments
}

func (s Settings) managerArguments(nameKey string) *tree.Node {
	arguments := tree.Map()
	if s.FieldManager != "" {
		tree.Append(arguments, nameKey, tree.String(s.FieldManager))
	}
	if s.ForceConflicts {
		tree.Append(arguments, "force_conflicts", tree.Bool(true))
	}
	return arguments
}

func (wait *Wait) writeConditions(w *hcl.Writer) {
	for _, condition := range wait.Conditions {
		w.Block("condition", func() { w.Attributes(tree.Texts("type", condition.Type, "status", condition.Status)) })
	}
}

// appendNew appends the text of each path that the list does not have yet.
func appendNew(list []string, paths []tree.Path, textOf func(tree.Path) string) []string {
	seen := map[string]bool{}
	for _, text := range list {
		seen[text] = true
	}
	for _, path := range paths {
		if text := textOf(path); !seen[text] {
			list, seen[text] = append(list, text), true
		}
	}
	return list
}

func (t Timeouts) write(w *hcl.Writer) {
	arguments := tree.Texts("create", t.Create, "update", t.Update, "delete", t.Delete)
	if tree.DeleteFunc(arguments, func(_ string, value *tree.Node) bool { return value.Value == "" }); tree.Len(arguments) > 0 {
		w.Block("timeouts", func() { w.Attributes(arguments) })
	}
}

// longest returns the longest of some valid durations, which may be empty.
func longest(durations ...string) string {
	return slices.MaxFunc(durations, func(a, b string) int {
		first, _ := time.ParseDuration(a)
		second, _ := time.ParseDuration(b)
		return cmp.Compare(first, second)
	})
}

// helperSuffixes holds, by resource type, how the names of the other helpers end.
var helperSuffixes = map[string][]string{
	"terraform_data": {triggerSuffix, statusSuffix, installSuffix, revisionSuffix, takeOverSuffix, valuesSuffix, checksumsSuffix},
	keyHelperType:    {placeholdersSuffix, keysSuffix},
	markHelperType:   {retrySuffix, resultSuffix},
}

// IsHelper reports whether a resource block is one that serves another.
func IsHelper(resourceType, name string) bool {
	return isEntryHelper(resourceType, name) || strings.HasSuffix(name, AgainSuffix) ||
		slices.ContainsFunc(helperSuffixes[resourceType], func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// AwaitedAddresses returns all that must be applied before the object is complete.
func (r *Resource) AwaitedAddresses() []string {
	addresses := r.Addresses(r.Name)
	if r.SharesKeys && len(Placeholders(r.Root)) > 0 {
		addresses = append(addresses, keyHelperType+"."+r.Name+placeholdersSuffix)
	}
	if r.Checked {
		addresses = append(addresses, r.ResultAddress(r.Name))
	}
	return addresses
}
