package kustomize

import (
	"strings"

	"sigs.k8s.io/kustomize/api/types"
)

// role is what krusty does with a reference.
type role int

const (
	// resourceRole is a YAML file or another kustomization.
	resourceRole role = iota
	// pluginRole is like resourceRole, or inline YAML, and configures a built-in plugin.
	pluginRole
	// patchRole is a YAML file or inline YAML.
	patchRole
	// yamlRole is a YAML file.
	yamlRole
	// dataRole is a file of any content.
	dataRole
)

// mayBeFolder reports whether the reference can name another kustomization.
func (r role) mayBeFolder() bool {
	return r == resourceRole || r == pluginRole
}

// mapReferences replaces everything in k that krusty would load by what replace returns for it.
func mapReferences(k *types.Kustomization, replace func(reference string, as role) string) {
	each := func(references []string, as role) {
		for i := range references {
			references[i] = replace(references[i], as)
		}
	}
	each(k.Resources, resourceRole)
	each(k.Components, resourceRole)
	each(k.Generators, pluginRole)
	each(k.Transformers, pluginRole)
	each(k.Validators, pluginRole)
	each(k.Crds, yamlRole)
	each(k.Configurations, yamlRole)
	for i, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // Vendors still use it.
		k.PatchesStrategicMerge[i] = types.PatchStrategicMerge(replace(string(patch), patchRole)) //nolint:staticcheck // As above.
	}
	for _, patches := range [][]types.Patch{k.Patches, k.PatchesJson6902} { //nolint:staticcheck // As above.
		for i := range patches {
			patches[i].Path = replace(patches[i].Path, yamlRole)
			patches[i].Patch = replace(patches[i].Patch, patchRole)
		}
	}
	for i := range k.Replacements {
		k.Replacements[i].Path = replace(k.Replacements[i].Path, yamlRole)
	}
	if schema, ok := k.OpenAPI["path"]; ok {
		k.OpenAPI["path"] = replace(schema, yamlRole)
	}
	generator := func(sources types.KvPairSources) {
		each(sources.EnvSources, yamlRole) // Not YAML, but text that gains from the same decoding.
		for i, source := range sources.FileSources {
			key, file := cutFileSource(source)
			sources.FileSources[i] = key + replace(file, dataRole)
		}
	}
	for _, configMap := range k.ConfigMapGenerator {
		generator(configMap.KvPairSources)
	}
	for _, secret := range k.SecretGenerator {
		generator(secret.KvPairSources)
	}
}

// cutFileSource splits a generator's "key=file" after the sign. The key is optional.
func cutFileSource(source string) (key, file string) {
	end := strings.Index(source, "=") + 1
	if strings.Contains(source[:end], "://") {
		end = 0
	}
	return source[:end], source[end:]
}
