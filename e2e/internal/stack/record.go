package stack

import (
	"encoding/json"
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

// manifestName returns the name in a kubernetes_manifest's address, and nothing for a helper's.
func manifestName(address string) string {
	_, name, _ := strings.Cut(address, "kubernetes_manifest.")
	return name
}
