package pipeline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/format"
	"github.com/vendorize/vendorize/internal/support/testkit"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

func BenchmarkStages(b *testing.B) {
	data := testkit.ReadFile(b, testkit.Corpus(b, "prometheus-operator/v0.80.0/bundle.yaml")[0])
	stage := func(name string, run func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	stage("decode", func() error {
		_, err := new(decode.Decoder).Objects("in.yaml", data)
		return err
	})
	stage("decode+rules", func() error {
		_, err := Normalize(input(config.Spec{}, data), facts.Manifests)
		return err
	})
	for _, name := range []string{"yaml", "json", "hcl"} {
		p := build(b, config.Spec{Format: name}, data).Plan
		stage("emit/"+name, func() error {
			format.Named(name).(format.FileWriter).File(p)
			return nil
		})
	}
}

func BenchmarkManyObjects(b *testing.B) {
	for _, count := range []int{2000, 20000} {
		data := manyObjects(count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				build(b, config.Spec{Format: "hcl"}, data)
			}
		})
	}
}

func BenchmarkManyChartVariables(b *testing.B) {
	for _, count := range []int{400, 800, 1600} {
		var declared, values, data strings.Builder
		for i := range count {
			fmt.Fprintf(&declared, "v%d: {type: string}, ", i)
			fmt.Fprintf(&values, "v%d: '${var.v%d}', ", i, i)
			fmt.Fprintf(&data, "v%d: {{ quote .Values.v%d }}\n  ", i, i)
		}
		spec := "format: hcl, variables: {" + declared.String() + "}, helm: {values: {" + values.String() + "}}"
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := tryBuild(chartInput(b, spec, "templates/c.yaml", configMap(data.String()))); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
