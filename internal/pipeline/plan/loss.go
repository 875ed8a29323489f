package plan

import "github.com/vendorize/vendorize/internal/manifest/object"

// Loss is what else goes when an object is destroyed.
type Loss struct {
	// Effect completes "destroying it ...". It is empty if nothing is lost.
	Effect string
	// Contents names the other objects that go with it.
	Contents string
	// Guarded reports whether a regeneration needs consent to destroy it.
	Guarded bool
}

var losses = map[object.GroupKind]Loss{
	object.CRD:                      {Effect: "deletes all of its resources", Contents: "all of its resources", Guarded: true},
	object.Namespace:                {Effect: "deletes everything in it", Contents: "everything in it", Guarded: true},
	{Kind: "PersistentVolume"}:      {Effect: "can delete its data"},
	{Kind: "PersistentVolumeClaim"}: {Effect: "can delete its data"},
}

// LossOf returns what destroying an object would cost.
func LossOf(id object.ID) Loss { return losses[id.GroupKind()] }
