package pipeline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/terraform/memory"
)

func TestGeneratedValues(t *testing.T) {
	const password, certificates = "{{ randAlphaNum 12 | b64enc }}", `{{ $ca := genCA "ca" 10 }}{{ $c := genSignedCert "web" (list "10.0.0.1") (list "web.ns") 5 $ca }}`
	unrepeatable := func(why string) []string { return []string{"error:", "Secret/s", "data.a", "does not repeat", why} }
	for name, test := range map[string]struct {
		spec, text string
		want       []string
	}{
		"a password":               {"", secret("s", "a: "+password), []string{`"random_password" "chart_s_a" { length = 12`, "a = base64encode(random_password.chart_s_a.result)", "ignore_changes = all"}},
		"two in a value":           {"", secret("s", `a: {{ printf "%s:%s" (randAlpha 3 | lower) uuidv4 | b64enc }}`), []string{`"${lower(random_password.chart_s_a.result)}:${random_uuid.chart_s_a_2.result}"`}},
		"one in a list":            {"", secret("s", `a: {{ list (randAlphaNum 3) "b" | join "," | splitList "," | first | b64enc }}`), []string{"random_password.chart_s_a.result", "!error:"}},
		"one that is unquoted":     {"", secret("s", `a: {{ randAlphaNum 3 | b64enc | quote | trimAll "\"" | b64dec | b64enc }}`), []string{"a = base64encode(random_password.chart_s_a.result)", "!error:"}},
		"one with no hyphens":      {"", secret("s", `a: {{ uuidv4 | replace "-" "" | b64enc }}`), []string{`replace(random_uuid.chart_s_a.result, "-", "")`, "!error:"}},
		"digits in a file of YAML": {"", secret("s", `a: {{ dict "pin" (randNumeric 4) | toYaml | b64enc }}`), []string{`"\"${random_password.chart_s_a.result}\""`}},
		"one not used":             {"", secret("s", `a: {{ "b" | default (randAlphaNum 3) | b64enc }}`), []string{"!random_password"}},
		"a certificate": {"", certificates + secret("s", "a: {{ b64enc $c.Cert }}\n  b: {{ b64enc $c.Key }}"), []string{
			"ca_private_key_pem = tls_private_key.chart_s_a_ca_key.private_key_pem", `ip_addresses = ["10.0.0.1"]`, "validity_period_hours = 120", "b = base64encode(tls_private_key.chart_s_b.private_key_pem)",
		}},
		"a checksum": {"", `{{ define "s" }}a: ` + password + `{{ end }}` + secret("s", `{{ include "s" . }}`) + "---\n" +
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: c, annotations: {sum: {{ include "s" . | sha256sum }}}}}`, []string{`", random_password.chart_s_a.result]))))`, "!chart_configmap"}},
		"in a comment":  {"format: yaml", "# {{ randAlpha 9 }}\n" + secret("s", "a: Yg=="), []string{"!error:"}},
		"with no state": {"format: yaml", secret("s", "a: "+password), unrepeatable("--format module")},
		"in a map":      {"format: map", secret("s", "a: "+password), unrepeatable("--format module")},
		"the hash of a password that the vendor publishes": {"", secret("s", `a: {{ htpasswd "me" "public" | b64enc }}`), []string{
			`a = base64encode("me:${random_id.chart_s_a.keepers.hash}")`, `hash = sensitive(bcrypt("public"))`, `ignore_changes = [keepers["hash"]]`, "!error:",
		}},
		"the hash of a variable": {"variables: {p: {sensitive: true}}, helm: {values: {p: '${var.p}'}}", secret("s", `a: {{ bcrypt .Values.p | b64enc }}`), []string{"sensitive(bcrypt(var.p))", "!error:"}},
		"the hash of the time":   {"", secret("s", `a: {{ bcrypt (shuffle "ab") | b64enc }}`), unrepeatable("shuffle")},
		"an immutable Secret":    {"", certificates + secret("s", "a: {{ b64enc $c.Cert }}") + "immutable: true", []string{"replace_triggered_by = [tls_locally_signed_cert.chart_s_a.cert_pem]"}},
		"the hash of a password": {"", "{{ $p := randAlphaNum 9 }}" + secret("s", "a: {{ b64enc $p }}\n  b: {{ htpasswd \"me\" $p | b64enc }}\n  c: {{ bcrypt $p | b64enc }}"), []string{
			`b = base64encode("me:${random_password.chart_s_a.bcrypt_hash}")`, "c = base64encode(random_password.chart_s_a.bcrypt_hash)", "!error:",
		}},
		"the time":               {"", secret("s", `a: {{ now | date "2006" | b64enc }}`), unrepeatable("from the time")},
		"a date that is no time": {"", secret("s", `a: {{ date "2006" "soon" | b64enc }}`), unrepeatable("from the time")},
		"a fixed date":           {"", secret("s", `a: {{ dateInZone "2006" 0 "UTC" | b64enc }}`), []string{"MTk3MA==", "!error:"}},
		"a number":               {"", secret("s", `a: {{ randInt 1 9 | toString | b64enc }}`), unrepeatable("by chance")},
		"a changed password":     {"", secret("s", `a: {{ randAlpha 9 | title | b64enc }}`), unrepeatable("title")},
		"a decision":             {"", secret("s", `a: {{ if hasPrefix "a" (randAlpha 9) }}Yg=={{ end }}`), []string{"error: app/templates/s.yaml", "hasPrefix"}},
		"a name":                 {"", secret("s-{{ randAlpha 4 | lower }}", "a: Yg=="), []string{"error:", "metadata.name", "identity"}},
		"a field that goes":      {"objects: [{select: Secret, remove: [data.a]}]", secret("s", "a: {{ now | unixEpoch | b64enc }}"), []string{"!error:"}},
		"an object that goes":    {"exclude: [Secret]", secret("s", "a: {{ shuffle \"ab\" }}\n  b: "+password) + "---\n" + configMap("a: b"), []string{"!error:", "!random_password"}},
		"a variable takes over":  {"variables: {v: {targets: ['Secret:data.a']}}", secret("s", "a: "+password), []string{"var.v", "!random_password", "!default ="}},
		"an import":              {"import: true", secret("s", "a: "+password), []string{"error:", "would overwrite", "terraform import 'random_password.chart_s_a'"}},
		"an accepted import":     {"import: true, accept: [Secret/s]", secret("s", "a: "+password), []string{"!error:", "terraform import 'random_password.chart_s_a'"}},
	} {
		t.Run(name, func(t *testing.T) {
			if !strings.HasPrefix(test.spec, "format") {
				test.spec = "format: hcl, " + test.spec
			}
			in := chartInput(t, test.spec, "templates/s.yaml", test.text)
			got := outcome(in)
			if wantTexts(t, strings.ReplaceAll(got, "Secret/default/", "Secret/"), test.want...); outcome(in) != got {
				t.Error("two runs differ")
			}
		})
	}
}

func TestGeneratedValuesKeepTheirAddresses(t *testing.T) {
	const made = "{{ $p := randAlphaNum 12 | b64enc }}"
	var remembered memory.Memory
	for i, release := range []struct {
		text string
		want []string
	}{
		{secret("m", "p: Yg=="), nil},
		{made + secret("m", "p: {{ $p }}"), []string{"error:", "would overwrite"}},
		{"{{ $q := randAlphaNum 12 | b64enc }}" + made + secret("a", "p: {{ $p }}\n  q: {{ $q }}") + "---\n" + secret("m", "p: {{ $p }}"), []string{"!chart_a_p", "q = base64encode(random_password.chart_a_q.result)", "!error:"}},
		{made + secret("a", "p: {{ $p }}") + "---\n" + secret("m", ""), []string{"p = base64encode(random_password.chart_m_p.result)", "!error:"}},
		{made + secret("a", "renamed: {{ $p }}") + "---\n" + secret("m", ""), []string{"renamed = base64encode(random_password.chart_m_p.result)", "warning:", "takes the place of data.p", "!error:"}},
		{secret("a", "") + "---\n" + made + secret("m", "other: {{ $p }}"), []string{"error:", "terraform state mv 'random_password.chart_m_p' 'random_password.chart_m_other'"}},
	} {
		in := chartInput(t, "format: hcl", "templates/s.yaml", release.text)
		in.Memory = remembered
		t.Run(fmt.Sprint(i), func(t *testing.T) { wantTexts(t, outcome(in), release.want...) })
		output, err := tryBuild(in)
		if err != nil {
			t.Fatal(err)
		}
		remembered = output.Memory
	}
}

func TestGeneratedValuesAreNotSwapped(t *testing.T) {
	const made = "{{ $p := randAlpha 1 }}{{ $q := randAlpha 2 }}"
	own := "\n  p: {{ b64enc $p }}\n  q: {{ b64enc $q }}"
	in := func(namespace, value string) string {
		return "---\n{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: " + namespace + "}, data: {p: {{ b64enc " + value + " }} } }\n"
	}
	for name, releases := range map[string][2]string{
		"a file that holds both is reordered": {secret("s", "a: {{ print $p $q | b64enc }}"+own), secret("s", "a: {{ print $q $p | b64enc }}"+own)},
		"a namespace is added":                {in("b", "$p"), in("a", "$q") + in("b", "$p")},
	} {
		t.Run(name, func(t *testing.T) {
			first, err := tryBuild(chartInput(t, "format: hcl", "templates/s.yaml", made+releases[0]))
			if err != nil {
				t.Fatal(err)
			}
			next := chartInput(t, "format: hcl", "templates/s.yaml", made+releases[1])
			next.Memory = first.Memory
			wantTexts(t, outcome(next), `"chart_s_p" { length = 1`, "!error:")
		})
	}
}

func TestTwoChartsShareNoAddress(t *testing.T) {
	in := chartInput(t, "format: hcl", "templates/s.yaml", secret("a-b", "c: {{ randAlpha 1 | b64enc }}"))
	in.Sources = append(in.Sources, chartInput(t, "", "templates/s.yaml", secret("a", "b-c: {{ randAlpha 2 | b64enc }}")).Sources...)
	wantTexts(t, outcome(in), `"chart_a_b_c" { length = 1`, `"chart_a_b_c_2" { length = 2`)
}

func TestCertificateWithGeneratedNames(t *testing.T) {
	files := []string{"templates/c.yaml", configMap("a: b"),
		"templates/s.yaml", secret("s", "crt: {{ (genSelfSignedCert (randAlphaNum 5) nil (list (randAlpha 3)) 1).Cert | b64enc }}")}
	wantTexts(t, outcome(chartInput(t, "format: hcl", files...)), "!error:", "common_name = random_password.chart_s_crt_name_2.result", "random_password.chart_s_crt_name.result")
	wantTexts(t, outcome(chartInput(t, "format: hcl, exclude: [Secret]", files...)), "!failure", "!tls_", "!random_")
}
