package config

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Helm holds the settings for the sources that are charts.
type Helm struct {
	Release     string          `json:"release" doc:"The release's name. The default is the Bundle's name, or else the chart's. A new variant has its base's."`
	ValuesFiles []string        `json:"valuesFiles" doc:"Files of values. Of two, the later counts."`
	Values      json.RawMessage `json:"values" doc:"Values, which count over those in the files."`
	Set         []string        `json:"set" doc:"KEY=VALUE, as Helm's --set takes it. These count over the values above, and over setJson."`
	SetString   []string        `json:"setString" doc:"KEY=VALUE, whose value stays text even if it looks like a number. These count over all other values."`
	SetJSON     []string        `json:"setJson" doc:"KEY=JSON, or a JSON object. These count over values and files."`
	APIVersions []string        `json:"apiVersions" doc:"GROUP/VERSION or GROUP/VERSION/KIND that the chart should find in the cluster."`
	// Bases holds the settings of the Bundles that this one extends, the furthest first. Only their values count.
	Bases []Helm `json:"-"`
}

// Layers returns the settings whose values a chart gets, each on top of those before it.
func (h Helm) Layers() []Helm { return append(slices.Clip(h.Bases), h) }

// AllValuesFiles returns the files of every layer.
func (h Helm) AllValuesFiles() (names []string) {
	for _, layer := range h.Layers() {
		names = append(names, layer.ValuesFiles...)
	}
	return names
}

// KeepDollars returns a text from a file of values such that [Spec.Interpolate] leaves each $${ in it, unless var. follows.
// Such a file is written for Helm, and what it means must not depend on whether the Bundle has variables.
func (s *Spec) KeepDollars(text string) string {
	if len(s.Variables) == 0 {
		return text
	}
	return strings.NewReplacer("$${var.", "$${var.", "$${", "$$${").Replace(text)
}

// IsSet reports whether the user has given any setting.
func (h Helm) IsSet() bool {
	return h.Release != "" || len(h.ValuesFiles)+len(h.Values)+len(h.Set)+len(h.SetString)+len(h.SetJSON)+len(h.APIVersions) > 0 ||
		slices.ContainsFunc(h.Bases, Helm.IsSet)
}

func (h Helm) validate(f *faults) {
	values, _ := decode.JSON(string(h.Values))
	f.require("helm.values", tree.IsAbsent(values) || tree.IsMap(values), "the type is %s, and should be object", tree.TypeName(values))
}
