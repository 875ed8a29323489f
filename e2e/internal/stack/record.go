package stack

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// recordedObjects returns the objects of the generated module, by the name of their Terraform resource.
func (w *Workspace) recordedObjects() map[string]Reference {
	var record struct {
		Objects map[string]struct {
			Object  Reference
			Address string
		}
	}
	if err := json.Unmarshal([]byte(ReadFile(w.t, w.Path(".vendorize.json"))), &record); err != nil {
		w.t.Fatal(err)
	}
	objects := map[string]Reference{}
	for _, entry := range record.Objects {
		objects[entry.Address] = entry.Object
	}
	return objects
}

// manifestName returns the name in the address of an object's resource, and nothing for a helper's.
func manifestName(address string) string {
	_, name, _ := strings.Cut(strings.NewReplacer("helm_release.", "kubernetes_manifest.", "kubernetes_secret_v1.", "kubernetes_manifest.").Replace(address), "kubernetes_manifest.")
	return name
}

// Objects returns those that the generated module has.
func (w *Workspace) Objects() []Reference { return slices.Collect(maps.Values(w.recordedObjects())) }
