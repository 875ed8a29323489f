package fn

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// earlierOutput holds, by identity, the items that the sources give too. kpt
// writes a generator's output into the package, and hands it back the next time.
type earlierOutput map[string]*tree.Node

// takeEarlierOutput removes such items from the input, so that none is defined or patched twice.
func takeEarlierOutput(input *pipeline.Input) earlierOutput {
	if len(input.Sources) == 0 || len(input.Items) == 0 {
		return nil
	}
	// Patches and the namespace can change an identity, so only a run can tell them.
	alone := *input
	alone.Items = nil
	generated, err := pipeline.Normalize(alone, facts.Manifests)
	if err != nil {
		// A patch may be meant for one of the other items.
		alone.Spec.Patches = nil
		if generated, err = pipeline.Normalize(alone, facts.Manifests); err != nil {
			return nil // the real run reports it
		}
	}
	keys := map[string]bool{}
	for _, root := range generated.Objects {
		keys[object.Identify(root).Key()] = true
	}
	earlier := earlierOutput{}
	input.Items = slices.DeleteFunc(input.Items, func(item *tree.Node) bool {
		id := object.Identify(item)
		if !keys[id.Key()] || earlier[id.Key()] != nil {
			return false
		}
		earlier[id.Key()] = item
		return true
	})
	return earlier
}

// replace gives each generated object the place and the file of the item that it succeeds, and reports those that differ.
func (e earlierOutput) replace(items, results []*tree.Node) (findings []filters.Finding) {
	successors := map[*tree.Node]*tree.Node{}
	for _, result := range results {
		id := object.Identify(result)
		item := e[id.Key()]
		if item == nil {
			continue
		}
		successors[item] = result
		for key, value := range tree.Fields(tree.Get(item, "metadata", "annotations")) {
			if isOrchestrators(key) {
				tree.Set(tree.Ensure(result, "metadata", "annotations"), key, value)
			}
		}
		if !tree.Equal(item, result) {
			findings = append(findings, filters.Finding{
				Severity: filters.Warning, Rule: "duplicate-object", Object: filters.Object(id), Fixed: true,
				Message: "the object among the items differs from the one that the sources give, which replaces it",
				Remedy:  "if the difference was your own edit, make it in the Bundle's patches",
			})
		}
	}
	for i, item := range items {
		if successor := successors[item]; successor != nil {
			items[i] = successor
		}
	}
	return findings
}

func isOrchestrators(annotation string) bool {
	return annotation == "config.k8s.io/id" || annotation == "kustomize.config.k8s.io/id" || slices.ContainsFunc(
		[]string{"internal.config.kubernetes.io/", "config.kubernetes.io/", "internal.kpt.dev/"},
		func(prefix string) bool { return strings.HasPrefix(annotation, prefix) },
	)
}
