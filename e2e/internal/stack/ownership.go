package stack

import (
	"bytes"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// admitted holds, by kind, what admission adds at creation, for which the server records no manager.
var admitted = map[string][]fieldpath.Path{
	"PersistentVolumeClaim": {finalizer("kubernetes.io/pvc-protection")},
	"PersistentVolume":      {finalizer("kubernetes.io/pv-protection")},
	"VolumeAttributesClass": {finalizer("kubernetes.io/vac-protection")},
}

// unknownManager is the server's name for whoever wrote an object that had no record, which may be Terraform.
const unknownManager = "before-first-apply"

func finalizer(name string) fieldpath.Path {
	return fieldpath.MakePathOrDie("metadata", "finalizers", value.NewValueInterface(name))
}

func appliedBy(object Object, manager string) bool {
	return slices.ContainsFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == manager })
}

// ourManager returns the name under which Terraform wrote a live object. For one in a Helm
// release that is the provider's, and the wanted object gets the three marks that Helm adds.
func (c *Cluster) ourManager(wanted *Object, live Object, usual string) string {
	for _, entry := range live.GetManagedFields() {
		if strings.HasPrefix(entry.Manager, "terraform-provider-helm") {
			for _, mark := range [][2]string{{"labels", "app.kubernetes.io/managed-by"}, {"annotations", "meta.helm.sh/release-name"}, {"annotations", "meta.helm.sh/release-namespace"}} {
				graft(wanted.Object, live.Object, fieldpath.MakePathOrDie("metadata", mark[0], mark[1]))
			}
			return entry.Manager
		}
	}
	if live.GetAnnotations()["meta.helm.sh/release-name"] != "" && !appliedBy(live, usual) {
		c.t.Fatal("Helm's field manager has another name, so all of its fields would pass as someone else's")
	}
	return usual
}

// carryOver copies into the wanted object the live fields that another manager owns.
// Terraform may own them too, since an update resends what it finds.
func carryOver(wanted *Object, live Object, terraform string) error {
	ours, theirs := fieldpath.NewSet(), fieldpath.NewSet(admitted[live.GetKind()]...)
	for _, entry := range live.GetManagedFields() {
		if entry.FieldsV1 == nil || entry.Manager == unknownManager {
			continue
		}
		record, err := entry.FieldsV1.MarshalJSON()
		if err != nil {
			return err
		}
		owned := fieldpath.NewSet()
		if err := owned.FromJSON(bytes.NewReader(record)); err != nil {
			return err
		}
		if entry.Manager == terraform {
			ours = ours.Union(owned)
		} else {
			theirs = theirs.Union(owned)
		}
	}
	theirs.Leaves().Iterate(func(path fieldpath.Path) {
		if !hasFieldsUnder(ours, path) { // another manager may have begun a map that now holds our entries
			graft(wanted.Object, live.Object, path)
		}
	})
	return nil
}

func hasFieldsUnder(set *fieldpath.Set, path fieldpath.Path) bool {
	for _, step := range path {
		set = set.WithPrefix(step)
	}
	return !set.Empty()
}

// graft returns wanted with live's value at the path. It changes wanted's maps in place.
func graft(wanted, live Value, path fieldpath.Path) Value {
	if len(path) == 0 {
		return runtime.DeepCopyJSONValue(live)
	}
	step, rest := path[0], path[1:]
	if step.FieldName != nil {
		return graftEntry(wanted, entries(live), *step.FieldName, rest)
	}
	matches := func(item Value) bool { return selects(step, item) }
	from := slices.IndexFunc(items(live), matches)
	if from < 0 {
		return wanted
	}
	list := items(wanted)
	to := slices.IndexFunc(list, matches)
	if to < 0 {
		to = min(from, len(list))
		list = slices.Insert(list, to, keysOf(step))
	}
	list[to] = graft(list[to], items(live)[from], rest)
	return list
}

func graftEntry(wanted Value, live map[string]Value, key string, rest fieldpath.Path) Value {
	if live[key] == nil {
		return wanted
	}
	into := entries(wanted)
	grafted := graft(into[key], live[key], rest)
	if grafted == nil {
		return wanted
	}
	if into == nil {
		into = map[string]Value{}
	}
	into[key] = grafted
	return into
}

// selects reports whether a step names a list's item. A vendor may leave a key, such as a port's protocol, to its default.
func selects(step fieldpath.PathElement, item Value) bool {
	if step.Key == nil {
		return step.Value != nil && value.Equals(*step.Value, value.NewValueInterface(item))
	}
	return !slices.ContainsFunc(*step.Key, func(key value.Field) bool {
		own := entries(item)[key.Name]
		return own != nil && !value.Equals(key.Value, value.NewValueInterface(own))
	})
}

// keysOf returns the least item that a step selects.
func keysOf(step fieldpath.PathElement) Value {
	item := map[string]Value{}
	if step.Key != nil {
		for _, key := range *step.Key {
			item[key.Name] = key.Value.Unstructured()
		}
	}
	return item
}
