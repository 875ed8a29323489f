package pipeline

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// variantInput returns a chart as the source of the last of some Bundles, which are given as names and the keys of their specs.
func variantInput(t *testing.T, template string, namesAndSpecs ...string) Input {
	t.Helper()
	var stream strings.Builder
	for i := 0; i < len(namesAndSpecs); i += 2 {
		stream.WriteString("---\napiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nmetadata: {name: " + namesAndSpecs[i] + "}\nspec: {" + namesAndSpecs[i+1] + "}\n")
	}
	bundles, err := config.Parse("vendorize.yaml", []byte(stream.String()))
	if err != nil {
		t.Fatal(err)
	}
	in := chartInput(t, "", "templates/c.yaml", template)
	in.Spec = bundles[len(bundles)-1].Spec
	return in
}

func TestAVariantsValuesFollowItsBases(t *testing.T) {
	in := variantInput(t, configMap(`a: {{ range $key, $value := .Values }}{{ $key }}={{ $value }},{{ end }}`),
		"base", `helm: {valuesFiles: [base], values: {b: base, h: base}, set: [c=base, i=base], setString: [d=base, j=base], setJson: ['e="base"', 'k="base"']}`,
		"middle", "extends: base, helm: {setString: [f=middle, l=middle]}",
		"top", `extends: middle, helm: {valuesFiles: [top], set: [m=top], setString: [o=top], setJson: ['p="top"']}`)
	in.ValuesFiles = map[string][]byte{"base": []byte("{a: base, g: base}"), "top": []byte("{a: top, b: top, c: top, d: top, e: top, f: top}")}
	wantTexts(t, outcome(in), "a=top,b=top,c=top,d=top,e=top,f=top,g=base,h=base,i=base,j=base,k=base,l=middle,m=top,o=top,p=top,")
}

func TestAVariantDeclaresTheVariablesOfItsBasesValues(t *testing.T) {
	const start = "---\napiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nmetadata: {name: "
	_, err := config.Parse("f", []byte(start+"a}\nspec: {helm: {values: {a: '${var.v}'}}}\n"+start+"b}\nspec: {extends: a, helm: {values: {a: b}}}\n"))
	if err == nil || !strings.Contains(err.Error(), "f:5: spec.helm.values.a: the variable v is not declared") {
		t.Errorf("got %v", err)
	}
}

func TestTheReleaseOfAVariant(t *testing.T) {
	const template = "{apiVersion: v1, kind: ConfigMap, metadata: {name: production}, data: {release: 'r-{{ .Release.Name }}'}}"
	for name, test := range map[string]struct{ base, variant, installed, want string }{
		"a new one":                      {"sources: [app]", "", "", "r-shop"},
		"a base that names it":           {"sources: [app], helm: {release: given}", "", "", "r-given"},
		"a base that has no chart":       {"namespace: shared", "sources: [app]", "", "r-prod"},
		"installed under its own name":   {"sources: [app]", "", "prod", "r-prod"},
		"installed under the base's":     {"sources: [app]", "", "shop", "r-shop"},
		"installed, and renamed by hand": {"sources: [app]", "helm: {release: given}", "prod", "r-given"},
	} {
		for _, format := range []string{"hcl", "yaml"} {
			t.Run(name+" in "+format, func(t *testing.T) {
				in := variantInput(t, template, "shop", test.base, "middle", "extends: shop", "prod", "extends: middle, format: "+format+", "+test.variant)
				if test.installed != "" {
					earlier := in
					earlier.Spec.Helm.Release = test.installed
					output, err := tryBuild(earlier)
					if err != nil {
						t.Fatal(err)
					}
					in.Memory = output.Memory
				}
				wantTexts(t, outcome(in), test.want)
			})
		}
	}
}

func TestFilesOfValuesKeepTheirDollars(t *testing.T) {
	for _, variables := range []string{"", "variables: {v: {default: x}}, "} {
		in := chartInput(t, variables+"helm: {valuesFiles: [a]}", "templates/c.yaml", configMap("a: {{ .Values.a }}"))
		in.ValuesFiles = map[string][]byte{"a": []byte("a: a-$${HOME}-$$${b}-${c}-$${var.v}")}
		wantTexts(t, outcome(in), "a: a-$${HOME}-$$${b}-${c}-${var.v}")
	}
}
