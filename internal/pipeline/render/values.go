package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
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

// layers is the user's values so far.
type layers struct {
	config.Spec
	merged values
	// beneath holds the maps over which a variable lies, and with which Helm would merge its value.
	beneath values
}

// readValues merges the user's values, of which the later count. A variant's follow all of its base's.
func readValues(spec config.Spec, files map[string][]byte) (merged, beneath values, err error) {
	l := layers{spec, values{}, values{}}
	for _, layer := range spec.Helm.Layers() {
		if err := l.add(layer, files); err != nil {
			return nil, nil, err
		}
	}
	return l.merged, l.beneath, nil
}

// isVariable reports whether a value is one reference and no more.
func isVariable(spec config.Spec, value any) bool {
	text, _ := value.(string)
	bare, _ := spec.Interpolate(text, func(string) string { return "\x00" })
	return bare == "\x00"
}

func (l *layers) merge(later values) error {
	err := l.meet(l.merged, later, l.beneath, "")
	l.merged = loader.MergeMaps(l.merged, later)
	return err
}

// meet finds where a map and a variable lie one over the other.
func (l *layers) meet(earlier, later, beneath map[string]any, path string) error {
	for _, key := range slices.Sorted(maps.Keys(later)) {
		lower, wasMap := earlier[key].(map[string]any)
		upper, isMap := later[key].(map[string]any)
		switch {
		case wasMap && isMap:
			below, _ := beneath[key].(map[string]any)
			below = maps.Collect(maps.All(below))
			beneath[key] = below
			if err := l.meet(lower, upper, below, path+key+"."); err != nil {
				return err
			}
		case wasMap && isVariable(l.Spec, later[key]):
			beneath[key] = lower
		case isMap && isVariable(l.Spec, earlier[key]):
			return fmt.Errorf("the value %s is a map, which would replace the variable that earlier values give it; put these entries in the variable's value, or before the variable", path+key)
		case !isVariable(l.Spec, later[key]):
			delete(beneath, key)
		}
	}
	return nil
}

// add merges the values of one Bundle into earlier ones. The order is Helm's.
func (l *layers) add(layer config.Helm, files map[string][]byte) error {
	for _, name := range layer.ValuesFiles {
		documents, err := new(decode.Decoder).Documents(name, files[name])
		if err != nil {
			return err
		}
		for _, document := range documents {
			if err := checkValues(l.Spec, name, document.Root); err != nil {
				return err
			}
			loaded, err := loader.LoadValues(bytes.NewReader(tree.JSON(document.Root)))
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if err := l.merge(values(loaded).mapTexts(func(_ []string, text string) any { return l.KeepDollars(text) })); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	loaded, err := loader.LoadValues(bytes.NewReader(layer.Values))
	if err == nil {
		err = l.merge(loaded)
	}
	if err != nil {
		return fmt.Errorf("helm.values: %w", err)
	}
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
			if _, err := l.Interpolate(assignment, strings.Clone); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if flag.parse(assignment, l.merged) != nil { // whose message would quote the value
				return fmt.Errorf("%s: write %s; the key must not lie below a value that is no map", name, flag.form)
			}
		}
	}
	return nil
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
