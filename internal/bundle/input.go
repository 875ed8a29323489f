// Package bundle is the one pipeline behind every front: sources are fetched,
// decoded, patched, passed through the rules, and rendered.
package bundle

import (
	"context"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// Input is a spec with the bytes that it refers to.
type Input struct {
	Spec config.Spec
	// Dir is where the spec's relative paths resolve.
	Dir           string
	Sources, With []fetch.Source
	// Pins holds the pin of each remote source, by its credential-free address.
	Pins map[string]fetch.Pin
	// Earlier has the objects of the release that this one follows, for an output that remembers none.
	Earlier []object.ID
	// Items are settled objects that an orchestrator passed in, and will take back.
	Items        []*yaml.RNode
	Orchestrated bool
}

// Fetch reads a valid spec's sources. pinned gives the pin that a remote source must match, and may be nil.
func Fetch(ctx context.Context, client fetch.Client, spec config.Spec, pinned func(id string) fetch.Pin) (*Input, error) {
	client.MaxBytes, _ = spec.MaxBytes()
	client.Ignore = spec.Output
	addresses := slices.Concat(spec.Sources, spec.With)
	requests := make([]fetch.Request, len(addresses))
	for i, address := range addresses {
		requests[i].Address = address
		if id, remote := client.Identify(address); remote && pinned != nil {
			requests[i].Pin = pinned(id)
		}
	}
	sources, err := client.Fetch(ctx, requests...)
	if err != nil {
		return nil, err
	}
	in := &Input{Spec: spec, Dir: client.Dir, Sources: sources[:len(spec.Sources)], With: sources[len(spec.Sources):], Pins: map[string]fetch.Pin{}}
	for i, address := range addresses {
		if id, remote := client.Identify(address); remote {
			in.Pins[id] = sources[i].Pin
		}
	}
	return in, nil
}
