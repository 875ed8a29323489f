package config

import (
	"encoding/json"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Helm holds the settings for the sources that are charts.
type Helm struct {
	Release     string          `json:"release" doc:"The release's name. The default is the Bundle's name, or else the chart's."`
	ValuesFiles []string        `json:"valuesFiles" doc:"Files of values. Of two, the later counts."`
	Values      json.RawMessage `json:"values" doc:"Values, which count over those in the files."`
	Set         []string        `json:"set" doc:"KEY=VALUE, as Helm's --set takes it. These count over the values above, and over setJson."`
	SetString   []string        `json:"setString" doc:"KEY=VALUE, whose value stays text even if it looks like a number. These count over all other values."`
	SetJSON     []string        `json:"setJson" doc:"KEY=JSON, or a JSON object. These count over values and files."`
	APIVersions []string        `json:"apiVersions" doc:"GROUP/VERSION or GROUP/VERSION/KIND that the chart should find in the cluster."`
}

// IsSet reports whether the user has given any setting.
func (h Helm) IsSet() bool {
	return h.Release != "" || len(h.ValuesFiles)+len(h.Values)+len(h.Set)+len(h.SetString)+len(h.SetJSON)+len(h.APIVersions) > 0
}

func (h Helm) validate(f *faults) {
	values, _ := decode.JSON(string(h.Values))
	f.require("helm.values", tree.IsAbsent(values) || tree.IsMap(values), "the type is %s, and should be object", tree.TypeName(values))
}
