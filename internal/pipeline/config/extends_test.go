package config

import (
	"reflect"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// stream returns Bundles from alternating names and specs. The spec of the nth, from 0, is on line 5n+4.
func stream(namesAndSpecs ...string) (data []byte) {
	for i := 0; i < len(namesAndSpecs); i += 2 {
		data = append(data, "apiVersion: "+APIVersion+"\nkind: Bundle\nmetadata: {name: "+namesAndSpecs[i]+"}\nspec: "+namesAndSpecs[i+1]+"\n---\n"...)
	}
	return data
}

func TestVariantsInherit(t *testing.T) {
	bundles, err := Parse("f", stream(
		"c", "{extends: b, output: c, exclude: [C], include: [C], split: false, registries: {x: c}, patches: null}",
		"b", "{extends: a, exclude: [B], registries: {z: b}, images: [{name: b, newTag: 2}], objects: [{select: B}], patches: [{path: b}]}",
		"a", "{output: a, split: true, kubeVersion: 1.30, exclude: [A], include: [A], registries: {x: a, w: a}, images: [{name: a, newTag: 1}], objects: [{select: A}], patches: [{path: a}]}",
		"d", "{extends: a, output: d, exclude: [D], kubeVersion: null}",
	))
	if err != nil {
		t.Fatal(err)
	}
	want := Spec{
		BundleName: "c", Extends: "b", Output: "c", KubeVersion: "1.30", Exclude: []string{"A", "B", "C"}, Include: []string{"C"},
		Registries: map[string]string{"x": "c", "w": "a", "z": "b"}, Images: []Image{{Name: "a", NewTag: "1"}, {Name: "b", NewTag: "2"}},
		Objects: []Override{{Select: "A"}, {Select: "B"}}, Patches: []Patch{{Path: "a"}, {Path: "b"}},
	}
	c, b, a, d := bundles[0], bundles[1], bundles[2], bundles[3]
	if !reflect.DeepEqual(c.Spec, want) {
		t.Errorf("got  %+v\nwant %+v", c.Spec, want)
	}
	if !b.OnlyBase || b.Spec.Output != "" || a.OnlyBase || c.OnlyBase {
		t.Error("b, and b alone, should be a base with no output")
	}
	if !reflect.DeepEqual(d.Spec.Exclude, []string{"A", "D"}) || d.Spec.Registries["x"] != "a" || d.Spec.KubeVersion != "" {
		t.Errorf("the sibling is %+v", d.Spec)
	}
}

func TestMapsMergeAtEveryDepth(t *testing.T) {
	bundles, err := Parse("f", stream("a", "{registries: {x: a}}", "b", "{extends: a, output: b, registries: null}"))
	if err != nil || bundles[1].Spec.Registries["x"] != "a" {
		t.Errorf("an empty key gives %+v, %v", bundles, err)
	}
	nested := func(keysAndValues ...string) *tree.Node {
		return tree.MapOf("spec", tree.MapOf("outer", tree.MapOf("inner", tree.Texts(keysAndValues...))))
	}
	if got := inherit(nested("a", "1", "b", "1"), nested("b", "2")); !tree.Equal(got, nested("a", "1", "b", "2")) {
		t.Errorf("got %s", tree.JSON(got))
	}
}

func TestFaultsOfVariantsAreGivenOnce(t *testing.T) {
	for want, data := range map[string][]byte{
		`f:4: spec.extends: this file has no Bundle named "z"`:                       stream("a", "{extends: z}", "b", "{extends: a}"),
		"f:4: spec.extends: the Bundles form a circle: a extends a":                  stream("a", "{extends: a}"),
		"f:9: spec.extends: the Bundles form a circle: b extends c, which extends b": stream("a", "{extends: b}", "b", "{extends: c}", "c", "{extends: b}"),
		`f:14: spec.extends: the Bundles on lines 1 and 6 are both named "a"`:        stream("a", "{}", "a", "{}", "b", "{extends: a}"),
		"f:4: spec.patches[0]: set either patch or path":                             stream("a", "{patches: [{}]}", "b", "{extends: a}", "c", "{extends: a}"),
		"f:9: spec.patches[1]: set either patch or path":                             stream("a", "{patches: [{path: p}]}", "b", "{extends: a, patches: [{}]}"),
		"f:4: spec.exclude: the type is string, and should be array":                 stream("a", "{exclude: A}", "b", "{extends: a, exclude: [B]}"),
		"f:4: spec: the type is array, and should be object":                         stream("a", "[1]", "b", "{extends: a}"),
		"f:4: spec.extends: the type is array, and should be string":                 stream("a", "{extends: [b]}"),
	} {
		if _, err := Parse("f", data); err == nil || err.Error() != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}
