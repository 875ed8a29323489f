package pipeline

import (
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/render"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// releaseOf returns the name of the charts' release, or "" for the renderer's default.
// A variant has its base's, unless its output was written under its own: another name would replace the objects.
func releaseOf(in Input, renderer render.Renderer) string {
	own, base, earlier := in.Spec.BundleName, in.Spec.BaseName, in.Memory
	switch {
	case in.Spec.Helm.Release != "" || base == "" || !slices.ContainsFunc(in.Sources, render.IsChart):
		return in.Spec.Helm.Release
	case earlier.Releases[own] != "":
		return own
	case earlier.Releases[base] != "":
		return base
	case earlier.Lost.Bundle.Name != "" && earlier.Lost.Layout == "": // whose lock is from when each variant had its own
		return own
	}
	// An output that names no release shows it in its objects. The name may be there by chance, so both are tried.
	written := writtenTexts(earlier)
	if slices.ContainsFunc(slices.Collect(maps.Keys(written)), func(text string) bool { return strings.Contains(text, own) }) &&
		likeness(in, renderer, own, written) > likeness(in, renderer, base, written) {
		return own
	}
	return base
}

func writtenTexts(earlier memory.Memory) map[string]bool {
	texts, objects := map[string]bool{}, slices.Collect(maps.Values(earlier.Objects))
	if len(objects) == 0 && earlier.Unread != nil {
		objects = earlier.Unread()
	}
	for _, o := range objects {
		texts[o.ID.Name] = true
		addTexts(texts, o.Written().Manifest)
	}
	return texts
}

func addTexts(texts map[string]bool, root *tree.Node) {
	tree.Walk(root, func(_ tree.Path, n *tree.Node) bool {
		if tree.IsString(n) {
			texts[n.Value] = true
		}
		return true
	})
}

// likeness counts the written texts that the charts give under a release's name.
func likeness(in Input, renderer render.Renderer, release string, written map[string]bool) int {
	renderer.Spec.Helm.Release, renderer.Notes, renderer.Decoder = release, new(report.Notes), &decode.Decoder{MaxValues: renderer.Decoder.MaxValues}
	texts := map[string]bool{}
	for _, source := range in.Sources {
		if !render.IsChart(source) {
			continue
		}
		chart, _ := renderer.RenderWithinLimits(source, in.Learned, true) // the rendering that counts reports a failure
		for _, o := range chart.Objects {
			addTexts(texts, o.Root)
		}
	}
	maps.DeleteFunc(texts, func(text string, _ bool) bool { return !written[text] })
	return len(texts)
}
