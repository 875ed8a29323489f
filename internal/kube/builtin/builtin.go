// Package builtin knows the kinds that Kubernetes itself defines: their Go
// types, their scope, and which releases serve them.
package builtin

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/shape"
)

// versionTypes maps a kind's apiVersions to their Go types.
type versionTypes map[string]reflect.Type

var kindsOfGroup = func() map[string]func() map[string]versionTypes {
	lazy := map[string]func() map[string]versionTypes{}
	for group, builder := range groupTypes {
		lazy[group] = sync.OnceValue(func() map[string]versionTypes { return register(builder) })
	}
	return lazy
}()

func register(builder runtime.SchemeBuilder) map[string]versionTypes {
	scheme := runtime.NewScheme()
	if err := builder.AddToScheme(scheme); err != nil {
		panic(err) // the library's own registration, which no input can affect
	}
	kinds := map[string]versionTypes{}
	for gvk, t := range scheme.AllKnownTypes() {
		if _, isObject := t.FieldByName("ObjectMeta"); isObject {
			if kinds[gvk.Kind] == nil {
				kinds[gvk.Kind] = versionTypes{}
			}
			kinds[gvk.Kind][gvk.GroupVersion().String()] = t
		}
	}
	return kinds
}

func typesOf(gk object.GroupKind) versionTypes {
	if kinds := kindsOfGroup[gk.Group]; kinds != nil {
		return kinds()[gk.Kind]
	}
	return nil
}

// Is reports whether Kubernetes defines the kind, or once did.
func Is(gk object.GroupKind) bool { return typesOf(gk) != nil || removedKinds[gk] }

// OwnsGroup reports whether the API group is one of Kubernetes' own.
func OwnsGroup(group string) bool { return kindsOfGroup[group] != nil }

// All returns every built-in kind and version that has a Go type, in a stable order.
func All() []object.ID {
	var ids []object.ID
	for _, kinds := range kindsOfGroup {
		for kind, versions := range kinds() {
			for apiVersion := range versions {
				ids = append(ids, object.ID{APIVersion: apiVersion, Kind: kind})
			}
		}
	}
	slices.SortFunc(ids, func(a, b object.ID) int { return strings.Compare(a.APIVersion+" "+a.Kind, b.APIVersion+" "+b.Kind) })
	return ids
}

var anyObject = sync.OnceValue(func() *shape.Shape {
	s := *shape.Of(reflect.TypeFor[metav1.PartialObjectMetadata]())
	s.Partial = true
	return &s
})

// Shape returns how the server decodes an object. For a custom resource, that is its metadata alone.
func Shape(id object.ID) *shape.Shape {
	if t := typesOf(id.GroupKind())[id.APIVersion]; t != nil {
		return shape.Of(t)
	}
	if id.Kind == "PodSecurityPolicy" && Is(id.GroupKind()) {
		return shape.Of(reflect.TypeFor[podSecurityPolicy]())
	}
	if id.APIVersion == "autoscaling/v2beta2" { // became v2 unchanged
		id.APIVersion = "autoscaling/v2"
		return Shape(id)
	}
	return anyObject()
}

// Stage returns an object's place in the apply order.
func Stage(id object.ID) object.Stage { return object.StageOf(id.GroupKind(), Is(id.GroupKind())) }
