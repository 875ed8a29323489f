package bundle

import (
	"fmt"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/outdir"
	"github.com/vendorize/vendorize/internal/support/testkit"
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
		_, err := input(config.Spec{}, data).Normalize(nil)
		return err
	})
	for _, format := range []string{config.YAML, config.JSON, config.HCL} {
		result := build(b, config.Spec{Format: format}, data).Result
		stage("emit/"+format, func() error {
			resources, err := result.namedResources(outdir.State{})
			result.renderFile(resources)
			return err
		})
	}
}

func BenchmarkManyObjects(b *testing.B) {
	for _, count := range []int{2000, 20000} {
		data := manyObjects(count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				build(b, config.Spec{Format: config.Module, Output: b.TempDir()}, data)
			}
		})
	}
}
