package plan

import (
	"slices"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

func names(t *testing.T, remembered map[string]memory.Object, ids ...object.ID) []string {
	t.Helper()
	var resources []*Object
	for _, id := range ids {
		resources = append(resources, &Object{State: change.State{Resource: resource.Resource{ID: id}}})
	}
	if _, err := assignNames(resources, remembered); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, r := range resources {
		names = append(names, r.Name)
	}
	return names
}

// These names are in users' state, and must never change.
func TestNames(t *testing.T) {
	id := func(namespace, name string) object.ID {
		return object.ID{APIVersion: "v1", Kind: "ConfigMap", Namespace: namespace, Name: name}
	}
	dot, dash := id("default", "a.b"), id("default", "a-b")
	for _, c := range []struct{ got, want []string }{
		{names(t, nil, id("kube-system", "System:x"), id("default", "b"), id("", "é")), []string{"configmap_kube_system_system_x", "configmap_b", "configmap__"}},
		{names(t, nil, dot, dash), []string{"configmap_a_b_28ecf224", "configmap_a_b_067ae1f3"}},
		{names(t, nil, dash, dot), []string{"configmap_a_b_067ae1f3", "configmap_a_b_28ecf224"}},
		{names(t, map[string]memory.Object{dot.Key(): {Name: "configmap_a_b"}}, dash, dot), []string{"configmap_a_b_067ae1f3", "configmap_a_b"}},
		{names(t, map[string]memory.Object{dot.Key(): {Name: "configmap_a_b_28ecf224"}}, dot), []string{"configmap_a_b_28ecf224"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}
