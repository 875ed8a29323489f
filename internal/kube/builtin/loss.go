package builtin

import (
	"cmp"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Loss is what an object holds that its manifest cannot bring back. An empty part means that nothing is lost in that way.
type Loss struct {
	// Destroyed completes the sentence "destroying it ...", and Replaced "replacing it would lose ...".
	Destroyed, Replaced string
}

// StatefulSet is the kind whose claims are named after it.
var StatefulSet = object.GroupKind{Group: "apps", Kind: "StatefulSet"}

const storedData = "the data behind it"

var losses = map[string]Loss{
	"CustomResourceDefinition": {"deletes all of its resources", "all of its resources"},
	"Namespace":                {"deletes everything in it", storedData},
	"Node":                     {"", storedData},
	"PersistentVolume":         {"can delete its data", storedData},
	"PersistentVolumeClaim":    {"can delete its data", storedData},
	"ResourceClaim":            {"", storedData},
	"Secret":                   {"deletes its values, which may exist nowhere else", "any values that the cluster added to it"},
	"Service":                  {"", "its IP addresses and node ports"},
	"StatefulSet":              {"", "its running pods, and its claims if it is set to delete them"},
	"VolumeAttachment":         {"", storedData},
}

// LossOf says whether an object holds data. Any custom resource may. The manifest is nil if it is not known.
func LossOf(id object.ID, root *tree.Node) Loss {
	loss := losses[id.Kind]
	switch kind := id.GroupKind(); {
	case !Is(kind):
		return Loss{"lets its operator delete whatever it stands for", storedData}
	case kind == StatefulSet && root == nil:
		loss.Destroyed = "may delete its claims and their data"
	case kind == StatefulSet && tree.Text(root, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete":
		loss.Destroyed = "deletes its claims and their data"
	case MarkedToKeep(root):
		return Loss{cmp.Or(loss.Destroyed, "deletes what its vendor has marked to be kept"), cmp.Or(loss.Replaced, "what its vendor has marked to be kept")}
	}
	return loss
}
