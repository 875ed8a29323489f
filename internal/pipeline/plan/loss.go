package plan

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var losses = map[object.GroupKind]string{
	object.CRD:                      "deletes all of its resources",
	object.Namespace:                "deletes everything in it",
	object.Secret:                   "deletes its values, which may exist nowhere else",
	{Kind: "PersistentVolume"}:      "can delete its data",
	{Kind: "PersistentVolumeClaim"}: "can delete its data",
}

var statefulSet = object.GroupKind{Group: "apps", Kind: "StatefulSet"}

// LossOf completes the sentence "destroying it ...", or is empty if nothing is lost. The manifest is nil if it is not known.
func LossOf(id object.ID, root *tree.Node) string {
	switch kind := id.GroupKind(); {
	case losses[kind] != "":
		return losses[kind]
	case !builtin.Is(kind):
		return "lets its operator delete whatever it stands for"
	case kind == statefulSet && root == nil:
		return "may delete its claims and their data"
	case kind == statefulSet && tree.Text(root, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete":
		return "deletes its claims and their data"
	case builtin.MarkedToKeep(root):
		return "deletes what its vendor has marked to be kept"
	}
	return ""
}

// contentHash matches the end of a name as kustomize's generators write it, or a start of a hexadecimal digest.
var contentHash = regexp.MustCompile(`[-.]([2456789bcdfghkmt]{10}|[0-9a-f]{6,64})$`)

// withoutHash returns what the names of a Secret's generations share, or "" if its name ends in no hash. Digits alone may be a date.
func withoutHash(id object.ID) string {
	hash := contentHash.FindString(id.Name)
	if id.GroupKind() != object.Secret || hash == "" || !strings.ContainsFunc(hash, unicode.IsLetter) {
		return ""
	}
	return fmt.Sprint(id.Namespace, "/", strings.TrimSuffix(id.Name, hash), "/", len(hash))
}
