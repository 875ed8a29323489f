package builtin

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
)

// stateful holds the kinds whose objects have more than their manifests could bring back.
var stateful = []string{
	"CustomResourceDefinition", "Namespace", "Node", "PersistentVolume", "PersistentVolumeClaim", "ResourceClaim", "Secret", "Service", "StatefulSet", "VolumeAttachment",
}

// HoldsState reports whether replacing an object of a built-in kind can lose stored data, an allocation or an IP address.
func HoldsState(kind object.GroupKind) bool { return slices.Contains(stateful, kind.Kind) }
