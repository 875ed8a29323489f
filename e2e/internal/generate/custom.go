package generate

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// CustomPair is a CRD, and two releases of one of its resources.
type CustomPair struct {
	Definition stack.Object
	Pair
}

// CustomPairs returns kinds of an API group. Each depends only on the seed and its position.
func CustomPairs(seed uint64, count int, group string) []CustomPair {
	pairs := make([]CustomPair, count)
	for i := range pairs {
		d := valueDrawer{rand.New(rand.NewPCG(seed, uint64(i)))}
		var spec shape
		var old, next stack.Value
		for reflect.DeepEqual(old, next) {
			spec = drawShape(d.random, object, 4)
			old = d.draw(spec)
			next = d.change(spec, old)
		}
		kind := fmt.Sprintf("Shape%d", i)
		resource := func(spec stack.Value) stack.Object {
			return stack.Object{Object: entries{"apiVersion": group + "/v1", "kind": kind, "metadata": entries{"name": "main", "namespace": "default"}, "spec": spec}}
		}
		pairs[i] = CustomPair{definitionOf(group, kind, spec), Pair{resource(old), resource(next)}}
	}
	return pairs
}

func definitionOf(group, kind string, spec shape) stack.Object {
	plural := strings.ToLower(kind) + "s"
	return stack.Object{Object: entries{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": entries{"name": plural + "." + group},
		"spec": entries{"group": group, "scope": "Namespaced", "names": entries{"kind": kind, "plural": plural}, "versions": items{entries{
			"name": "v1", "served": true, "storage": true,
			"schema": entries{"openAPIV3Schema": entries{"type": "object", "properties": entries{"spec": spec.schema()}}},
		}}},
	}}
}
