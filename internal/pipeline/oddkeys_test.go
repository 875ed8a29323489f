package pipeline

import (
	"testing"

	"github.com/vendorize/vendorize/internal/pipeline/config"
)

func TestKeysThatAreNoPaths(t *testing.T) {
	const refused = ": its resource type cannot carry this field"
	for fields, want := range map[string]string{
		`metadata: {name: a, .hidden: x}`: `metadata[".hidden"]`,
		`metadata: {name: a, "b[": x}`:    `metadata["b["]`,
		`metadata: {name: a, b.c: x}`:     `metadata["b.c"]`,
		`metadata: {name: a}, "": x`:      `[""]`,
	} {
		in := input(config.Spec{Format: "hcl", SecretType: "kubernetes_secret_v1"}, []byte("{apiVersion: v1, kind: Secret, "+fields+"}"))
		wantTexts(t, outcome(in), want+refused)
	}
}
