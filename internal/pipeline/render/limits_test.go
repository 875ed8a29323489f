//go:build !race

// The race detector's own memory would count against these low limits.

package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/pipeline/render/trial"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

func renderFilesWithin(limits trial.Limits, files map[string]string) (Chart, error) {
	all := map[string]string{"Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}", "templates/fine.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"}
	maps.Copy(all, files)
	var s fetch.Source
	for _, path := range slices.Sorted(maps.Keys(all)) {
		s.Files = append(s.Files, fetch.File{Name: "app/" + path, ChartPath: path, Data: []byte(all[path])})
	}
	r := Renderer{Target: facts.Module, Decoder: new(decode.Decoder), Notes: new(report.Notes)}
	return r.renderWithin(limits, s, nil, true)
}

func TestChartsMeetTheLimitOnMemory(t *testing.T) {
	limits := trial.Limits{MemoryBytes: 48 << 20, Step: time.Minute, Whole: time.Minute}
	want := func(t *testing.T, files map[string]string, start string) {
		t.Parallel()
		if _, err := renderFilesWithin(limits, files); err == nil || !strings.HasPrefix(err.Error(), start) || !strings.Contains(err.Error(), " the limit") {
			t.Errorf("got %.300v, want a limit at %s", err, start)
		}
	}
	for name, text := range map[string]string{
		"output":                     `{{ range 1000000 }}` + strings.Repeat("x", 1000) + `{{ end }}`,
		"a text that grows":          `{{ $a := "x" }}{{ range 29 }}{{ $a = print $a $a }}{{ end }}`,
		"one large call":             `{{ repeat 1000000000 "x" | len }}`,
		"join":                       `{{ join (repeat 30000 "x") (until 30000) | len }}`,
		"wrapWith":                   `{{ wrapWith 1 (repeat 30000 "x") (repeat 30000 "y") | len }}`,
		"a replacement":              `{{ mustRegexReplaceAll "" (repeat 30000 "x") (repeat 30000 "y") | len }}`,
		"a list that doubles":        `{{ $a := list 1 }}{{ range 24 }}{{ $a = list $a $a }}{{ end }}{{ toJson $a | len }}`,
		"a map that contains itself": `{{ $a := dict }}{{ $_ := set $a "a" $a }}{{ $a }}`,
		"tpl within itself":          `{{ $_ := set . "t" "{{ tpl .t . }}" }}{{ tpl .t . }}`,
		"many values written":        `a: [{{ repeat 900000 "1," }}1]`,
	} {
		t.Run(name, func(t *testing.T) {
			want(t, map[string]string{"templates/c.yaml": text}, "app/templates/c.yaml: the template ")
		})
	}
	t.Run("the chart's own values", func(t *testing.T) {
		want(t, map[string]string{"values.yaml": "a: [" + strings.Repeat("1,", 1_000_000) + "1]"}, "app/values.yaml: loading the chart")
	})
	t.Run("subcharts under two aliases each", func(t *testing.T) {
		files := map[string]string{}
		const depth = 14
		for i := range depth {
			files[strings.Repeat("charts/app/", i)+"Chart.yaml"] = fmt.Sprintf("{apiVersion: v2, name: app, version: 1.0.0, dependencies: [%s a}, %[1]s b}]}", "{name: app, version: 1.0.0, alias:")
		}
		files[strings.Repeat("charts/app/", depth)+"Chart.yaml"] = "{apiVersion: v2, name: app, version: 1.0.0}"
		want(t, files, "app/Chart.yaml: the chart is over the limit of 2000 subcharts")
	})
}

func TestChartsMeetTheLimitsOnTime(t *testing.T) {
	const endless = `{{ range 1000000000000 }}{{ end }}`
	for want, limits := range map[string]trial.Limits{
		"did not end within the limit of 1 s":       {MemoryBytes: 1 << 30, Step: time.Second, Whole: time.Hour},
		"the limit of 1 s for all of its rendering": {MemoryBytes: 1 << 30, Step: time.Hour, Whole: time.Second},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if _, err := renderFilesWithin(limits, map[string]string{"templates/c.yaml": endless}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestGarbageDoesNotCountAgainstTheLimit(t *testing.T) {
	limits := trial.Limits{MemoryBytes: 128 << 20, Step: time.Minute, Whole: time.Minute}
	chart, err := renderFilesWithin(limits, map[string]string{"templates/c.yaml": `{{ range 300 }}{{ $_ := repeat 1000000 "x" }}{{ end }}`})
	if err != nil || len(chart.Objects) != 1 {
		t.Errorf("got %d objects and %v", len(chart.Objects), err)
	}
}
