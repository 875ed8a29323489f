package plan

import (
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/shell"
)

// HoldsState reports whether replacing the object can lose stored data or an address. Any custom resource may.
func (o *Object) HoldsState() bool {
	return o.IsCustom() || builtin.HoldsState(o.ID.GroupKind()) || builtin.MarkedToKeep(o.Root)
}

// state names what replacing the object puts at risk.
func (o *Object) state() string {
	switch o.ID.GroupKind().String() {
	case "Service":
		return "its IP addresses and node ports"
	case "StatefulSet.apps":
		return "its running pods, and its claims if it is set to delete them"
	case object.CRD.String():
		return "all of its resources"
	case "Secret":
		return "any values that the cluster added to it"
	}
	if !o.IsCustom() && !builtin.HoldsState(o.ID.GroupKind()) {
		return "what its vendor has marked to be kept"
	}
	return "the data behind it"
}

// kubectl returns a command about the object, in backquotes.
func (o *Object) kubectl(verb string, flags ...string) string {
	return "`" + shell.Join(slices.Concat([]string{"kubectl"}, o.ID.KubectlArguments(verb), flags)) + "`"
}

// RecreationSteps says how to take the object out of the way without losing data, so that the next apply creates it anew.
func (o *Object) RecreationSteps(changed []tree.Path) string {
	touches := func(key string) bool {
		return slices.ContainsFunc(changed, func(p tree.Path) bool { return p.Last() == key })
	}
	backUp := "save it with " + o.kubectl("get", "--output=yaml")
	switch o.ID.GroupKind().String() {
	case "StatefulSet.apps":
		steps := "run " + o.kubectl("delete", "--cascade=orphan") + ", which keeps its pods and claims"
		if touches("selector") {
			steps += "; delete its pods too, since the new selector may not adopt them"
		}
		if touches("volumeClaimTemplates") {
			steps += "; resize or migrate the existing claims yourself, since a new template shapes only new ones"
		}
		return steps
	case "PersistentVolumeClaim":
		return "find its volume with " + o.kubectl("get", "--output=jsonpath={.spec.volumeName}") +
			`; keep that with ` + "`" + `kubectl patch pv VOLUME -p '{"spec":{"persistentVolumeReclaimPolicy":"Retain"}}'` + "`" +
			"; stop the pods that use it; run " + o.kubectl("delete") +
			`; let the new claim bind it with ` + "`" + `kubectl patch pv VOLUME -p '{"spec":{"claimRef":{"uid":null}}}'` + "`" +
			", or copy the data over if the volume does not suit the new claim"
	case "PersistentVolume":
		return "keep its storage with " + o.kubectl("patch", "-p", `{"spec":{"persistentVolumeReclaimPolicy":"Retain"}}`) +
			"; stop the pods that use it and delete its claim; run " + o.kubectl("delete")
	case "Service":
		return "note its addresses and node ports with " + o.kubectl("get", "--output=wide") +
			", and set those that must stay with a patch; run " + o.kubectl("delete")
	case object.CRD.String():
		return "save its resources with `" + shell.Join([]string{"kubectl", "get", o.ID.Name, "--all-namespaces", "--output=yaml"}) +
			"`; stop their operator, so that it deletes nothing; run " + o.kubectl("delete") + "; restore the resources after the apply"
	case "Secret":
		return backUp + "; run " + o.kubectl("delete")
	}
	return backUp + ", and back up the data behind it as its vendor advises; run " + o.kubectl("delete")
}

// ReplacementCost completes the sentence "replacing it ...", for an object that holds no data.
func (o *Object) ReplacementCost() string {
	if o.Stage == object.StageWorkloads {
		return "ends its running pods and loses no stored data"
	}
	return "leaves the cluster without it for a moment and loses no stored data"
}
