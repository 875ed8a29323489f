package kustomize

import (
	"errors"
	"path"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// editsAnyField reports whether k could write a URL into a plugin's settings
// after they have been checked.
func editsAnyField(k *types.Kustomization) bool {
	return len(k.Patches)+len(k.PatchesStrategicMerge)+len(k.PatchesJson6902)+len(k.Vars)+ //nolint:staticcheck // Vendors still use them.
		len(k.Replacements)+len(k.Transformers)+len(k.Components)+len(k.Configurations) > 0
}

// checkPluginSettings refuses the URLs that a built-in plugin would fetch by
// itself. Paths in the settings are relative to folder.
func (s *scanner) checkPluginSettings(folder string, settings []byte) error {
	for _, document := range documents(settings) {
		if err := s.checkSetting(folder, "", document); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) checkSetting(folder, key string, node *yaml.Node) error {
	switch node.Kind {
	case yaml.AliasNode:
		return s.checkSetting(folder, key, node.Alias)
	case yaml.ScalarNode:
		return s.checkValue(folder, key, scalarText(node))
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			key = strings.ToLower(scalarText(child)) // Plugins match keys in any case.
		} else if err := s.checkSetting(folder, key, child); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) checkValue(folder, key, value string) error {
	switch key {
	case "patch", "patches", "jsonop":
		return checkAliases([]byte(value))
	case "files":
		_, value = cutFileSource(value)
		if file, _, err := s.files.resolve(path.Join(folder, value)); err == nil {
			s.files.verbatim[file] = true
		}
	case "path", "paths", "env", "envs", "targetfilepath":
	default:
		return nil
	}
	if isWebURL(value) {
		return errors.New("a generator's or transformer's settings may not name a remote file; list it in the kustomization itself")
	}
	return checkAliases([]byte(value))
}

// scalarText sees through aliases and tags such as !!binary.
func scalarText(node *yaml.Node) string {
	var text string
	if node.Decode(&text) != nil {
		return node.Value
	}
	return text
}
