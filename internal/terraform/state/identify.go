package state

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// attributes has those attributes of all the resource types that say which object an instance manages.
type attributes struct {
	Manifest, Object manifest
	APIVersion       string `json:"api_version"`
	Kind             string
	place
	Metadata []place
}

type place struct{ Name, Namespace string }

// manifest is an attribute of no fixed type, which a stored state wraps together with its type.
type manifest struct {
	APIVersion, Kind string
	Metadata         place
	Value            *manifest
}

func (m manifest) id() object.ID {
	if m.Value != nil {
		m = *m.Value
	}
	return object.ID{APIVersion: m.APIVersion, Kind: m.Kind, Namespace: m.Metadata.Namespace, Name: m.Metadata.Name}
}

var (
	typeVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_v\d+((alpha|beta)\d+)?$`) })
	// partial lists the typed resources that change a part of an object that something else manages.
	partial = []string{"labels", "annotations", "env", "nodetaint", "tokenrequest", "configmapv1data", "secretv1data"}
)

func (i *Instance) identify(raw json.RawMessage) {
	known := resource.TypeNamed(i.Type)
	kind, isOfficial := strings.CutPrefix(i.Type, resource.DefaultType().Provider().Name+"_")
	if known == nil && !isOfficial {
		return
	}
	var a attributes
	_ = json.Unmarshal(raw, &a) // an attribute of another type than these is one that is not needed
	switch {
	case known != nil && known.Limits().Releases:
		i.Release = a.Name
	case a.Object.id().Name != "" || a.Manifest.id().Name != "":
		i.ID = cmp.Or(a.Object.id(), a.Manifest.id())
	case a.Kind != "" && known != nil:
		i.ID = object.ID{APIVersion: a.APIVersion, Kind: a.Kind, Namespace: a.Namespace, Name: a.Name}
	case len(a.Metadata) == 1:
		kind = strings.ReplaceAll(typeVersion().ReplaceAllString(strings.TrimPrefix(kind, "default_"), ""), "_", "")
		if !slices.Contains(partial, kind) {
			i.ID = object.ID{Kind: kind, Namespace: a.Metadata[0].Namespace, Name: a.Metadata[0].Name}
		}
	}
}

// Keys returns the values of [KeyOf] that the instance's object may have, the likeliest first. A state may give
// no namespace for an object in the default one, and may give one for an object that has none.
func (i Instance) Keys() []string {
	id, keys := i.ID, []string{}
	for _, id.Namespace = range []string{cmp.Or(i.ID.Namespace, "default"), ""} {
		keys = append(keys, KeyOf(id))
	}
	return keys
}

// KeyOf is what an object is matched by. It leaves out a built-in kind's group, which typed resources do not give and which has changed for some kinds.
func KeyOf(id object.ID) string {
	group := id.GroupKind().Group
	if builtin.Is(id.GroupKind()) {
		group = ""
	}
	return strings.Join([]string{group, strings.ToLower(id.Kind), id.Namespace, id.Name}, "/")
}
