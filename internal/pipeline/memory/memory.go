// Package memory is what one run knows of the output that the one before it wrote.
package memory

import "github.com/vendorize/vendorize/internal/manifest/object"

// Memory is empty before the first run.
type Memory struct {
	// Objects are keyed by object.ID.Key.
	Objects map[string]Object `json:"objects"`
	// Declared holds the declared keys, by CRD and version.
	Declared map[string][]string `json:"declared,omitempty"`
}

// Object is an object that is in the output.
type Object struct {
	ID object.ID `json:"object"`
	// ResourceType is empty in output that is not for Terraform.
	ResourceType string `json:"resourceType,omitempty"`
	// Name is its Terraform resource name, which also names its file.
	Name        string   `json:"address"`
	FormerNames []string `json:"formerAddresses,omitempty"`
}
