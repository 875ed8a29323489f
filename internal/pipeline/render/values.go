package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
)

// values is Helm's type for a chart's values, which are whatever YAML can hold.
type values map[string]any

func (v values) clone() map[string]any {
	return v.mapTexts(func(_ []string, text string) any { return text })
}

func (v values) mapTexts(replacement func(path []string, text string) any) values {
	return deferred.MapTexts(map[string]any(v), nil, replacement).(map[string]any)
}

// at returns the value at a path of keys, or nil.
func (v values) at(path []string) (value any) {
	value = map[string]any(v)
	for _, key := range path {
		fields, _ := value.(map[string]any)
		value = fields[key]
	}
	return value
}

// readValues merges the user's values, of which the later count. A variant's follow all of its base's.
func readValues(spec config.Spec, files map[string][]byte) (merged values, err error) {
	merged = values{}
	for _, layer := range spec.Helm.Layers() {
		if merged, err = addLayer(merged, layer, spec, files); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

// addLayer merges the values of one Bundle into earlier ones. The order is Helm's.
func addLayer(merged values, layer config.Helm, spec config.Spec, files map[string][]byte) (values, error) {
	for _, name := range layer.ValuesFiles {
		documents, err := new(decode.Decoder).Documents(name, files[name])
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			if err := checkValues(spec, name, document.Root); err != nil {
				return nil, err
			}
			loaded, err := loader.LoadValues(bytes.NewReader(tree.JSON(document.Root)))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			merged = loader.MergeMaps(merged, values(loaded).mapTexts(func(_ []string, text string) any { return spec.KeepDollars(text) }))
		}
	}
	loaded, err := loader.LoadValues(bytes.NewReader(layer.Values))
	if err != nil {
		return nil, fmt.Errorf("helm.values: %w", err)
	}
	merged = loader.MergeMaps(merged, loaded)
	const plainForm = `KEY=VALUE, such as image.tag=1.2, with \ before each comma in the value`
	for _, flag := range []struct {
		name, form  string
		assignments []string
		parse       func(string, map[string]any) error
	}{
		{"--set-json", `KEY=JSON, such as args=["-v"], or a JSON object`, layer.SetJSON, parseJSON},
		{"--set", plainForm, layer.Set, strvals.ParseInto},
		{"--set-string", plainForm, layer.SetString, strvals.ParseIntoString},
	} {
		for _, assignment := range flag.assignments {
			name := strings.TrimSpace(flag.name + " " + assignment[:strings.IndexAny(assignment+"=", "={")])
			if _, err := spec.Interpolate(assignment, strings.Clone); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			if flag.parse(assignment, merged) != nil { // whose message would quote the value
				return nil, fmt.Errorf("%s: write %s; the key must not lie below a value that is no map", name, flag.form)
			}
		}
	}
	return merged, nil
}

func parseJSON(assignment string, into map[string]any) error {
	if !strings.HasPrefix(strings.TrimSpace(assignment), "{") {
		return strvals.ParseJSON(assignment, into)
	}
	var fields map[string]any
	err := json.Unmarshal([]byte(assignment), &fields)
	maps.Copy(into, loader.MergeMaps(into, fields))
	return err
}

func checkValues(spec config.Spec, file string, root *tree.Node) error {
	if !tree.IsMap(root) {
		return fmt.Errorf("%s:%d: a file of values must be a map of keys, and this is of the type %s", file, root.Line, tree.TypeName(root))
	}
	if decode.IsEncrypted(root) {
		return fmt.Errorf("%s: the file is encrypted with SOPS, and the chart would get the ciphertext; give the chart a sensitive variable for each secret value, and let Terraform decrypt the file", file)
	}
	var errs []error
	tree.Walk(root, func(_ tree.Path, n *tree.Node) bool {
		if _, err := spec.Interpolate(n.Value, strings.Clone); err != nil {
			errs = append(errs, fmt.Errorf("%s:%d: %w", file, n.Line, err))
		}
		return true
	})
	return errors.Join(errs...)
}
