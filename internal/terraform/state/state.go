// Package state reads which Kubernetes objects a Terraform state holds, and at which addresses. It keeps none of their values.
package state

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// State is the managed resource instances of one state.
type State struct {
	File      string
	Instances []Instance
}

// Instance is one instance of a resource.
type Instance struct {
	// Address has its keys, and Resource is the same without any.
	Address, Resource string
	Type              string
	// Provider is its provider's source, such as hashicorp/kubernetes.
	Provider string
	// ID is empty if it manages no whole object. A typed resource gives no apiVersion, and its kind in lower case.
	ID object.ID
	// Release names the Helm release that it manages, if it is one.
	Release string
	// Tainted marks one that Terraform would replace.
	Tainted bool
}

// Module returns the address of its module without any keys, which is empty for the root module.
func (i Instance) Module() string {
	steps := strings.Split(i.Resource, ".")
	return strings.Join(steps[:max(0, len(steps)-2)], ".")
}

// Shown returns the address for a message. With for_each over whole manifests, a key may hold a Secret.
func (i Instance) Shown() string {
	if i.KeyHoldsText() {
		return i.Resource + "[...]"
	}
	return i.Address
}

// KeyHoldsText reports whether a key in the address is a document and no name.
func (i Instance) KeyHoldsText() bool {
	return strings.Contains(i.Address, `\n`) || strings.Contains(i.Address, `{\"`)
}

// stored is a state as `terraform state pull` prints it, and shown one as `terraform show -json` does.
type (
	stored struct {
		Version   int `json:"version"`
		Resources []struct {
			Module, Mode, Type, Name, Provider string
			Instances                          []struct {
				IndexKey        json.RawMessage `json:"index_key"`
				Status, Deposed string
				Attributes      json.RawMessage
			}
		}
	}
	shown struct {
		FormatVersion string `json:"format_version"`
		Values        struct {
			Root shownModule `json:"root_module"`
		}
		PlannedValues json.RawMessage `json:"planned_values"`
	}
	shownModule struct {
		Resources []struct {
			Address, Mode, Type string
			Provider            string `json:"provider_name"`
			Deposed             string `json:"deposed_key"`
			Tainted             bool
			Values              json.RawMessage
		}
		Children []shownModule `json:"child_modules"`
	}
)

const howToGet = "write one with `terraform state pull > FILE` or `terraform show -json > FILE`"

// Read reads a state in either form.
func Read(file string, data []byte) (State, error) {
	var both struct {
		stored
		shown
	}
	data = decode.UTF8(data)
	s, err := State{File: file}, json.Unmarshal(data, &both)
	switch syntax, isSyntax := errors.AsType[*json.SyntaxError](err); {
	case isSyntax: // whose own text quotes the file
		return s, fmt.Errorf("%s:%d: this is not valid JSON, so it is no Terraform state; %s", file, 1+bytes.Count(data[:syntax.Offset], []byte("\n")), howToGet)
	case both.PlannedValues != nil:
		return s, fmt.Errorf("%s: this is a plan, and no state; %s", file, howToGet)
	case err != nil, both.Version != 4 && both.FormatVersion == "":
		return s, fmt.Errorf("%s: this is not an unencrypted state of Terraform 0.12 or later; %s", file, howToGet)
	}
	err = errors.Join(s.addStored(both.stored), s.addShown(both.Values.Root))
	return s, err
}

func (s *State) addStored(content stored) error {
	for _, r := range content.Resources {
		for _, instance := range r.Instances {
			if r.Mode != "managed" || instance.Deposed != "" {
				continue
			}
			address := resource.InModule(r.Module, r.Type+"."+r.Name)
			if key, given := decode.JSON(string(instance.IndexKey)); given && !tree.IsNull(key) {
				address += "[" + hcl.Inline(key) + "]"
			}
			_, provider, _ := strings.Cut(r.Provider, `provider["`)
			provider, _, _ = strings.Cut(provider, `"`)
			if err := s.add(address, r.Type, provider, instance.Status == "tainted", instance.Attributes); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *State) addShown(module shownModule) (err error) {
	for _, r := range module.Resources {
		if r.Mode == "managed" && r.Deposed == "" && err == nil {
			err = s.add(r.Address, r.Type, r.Provider, r.Tainted, r.Values)
		}
	}
	for _, child := range module.Children {
		err = cmp.Or(err, s.addShown(child))
	}
	return err
}

func (s *State) add(address, resourceType, provider string, tainted bool, attributes json.RawMessage) error {
	instance := Instance{Type: resourceType, Tainted: tainted}
	var valid bool
	if instance.Address, instance.Resource, valid = hcl.ParseAddress(address); !valid {
		return fmt.Errorf("%s: a resource of the type %q has an address that is not valid; %s", s.File, resourceType, howToGet)
	}
	// Terraform and OpenTofu each have a registry of their own, for the same providers.
	instance.Provider = strings.TrimPrefix(strings.TrimPrefix(provider, "registry.terraform.io/"), "registry.opentofu.org/")
	instance.identify(attributes)
	s.Instances = append(s.Instances, instance)
	return nil
}
