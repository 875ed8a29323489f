package change

import (
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// holding gives the key of the first object's data an expression in each output, where it is not empty.
func holding(old, next string) func(*memory.Memory, *Output) {
	return func(m *memory.Memory, o *Output) {
		if next != "" {
			using(next, "data", "key")(m, o)
		}
		if old != "" {
			tree.Replace(tree.Get(m.Object(o.Objects[0].ID).Written().Manifest, "data", "key"), hcl.Expression(old))
		}
		m.Generated, m.Inputs.Sensitive = map[string][]string{"random_password.chart_a": nil}, map[string]bool{"password": true}
		o.Inputs.Sensitive = map[string]bool{"password": true, "added": true}
		o.Generated = []resource.Generated{{Address: "random_password.chart_a", Holder: o.Objects[0].Root, Confidential: true}}
	}
}

func TestGuardPasswords(t *testing.T) {
	const a, b = "random_password.chart_a.result", "random_password.chart_b.result"
	secret, renamed := document("v1", "Secret", "a", "data: {key: Yg==}"), document("v1", "Secret", "a", "data: {other: Yg==}")
	between := func(old, next string) world { return world{old: secret, next: secret, adjust: holding(old, next)} }
	wantHazards(t, guardPasswords, []row{
		{"the same", between(a, a), "", ""},
		{"in another text", between(`"a=${`+a+`}"`, `"b=1 a=${indent(2, `+a+`)}"`), "", ""},
		{"another value", between(a, b), "accept data.key", "gives way to that of random_password.chart_b"},
		{"a fixed value", between(a, ""), "accept data.key", "becomes a fixed value"},
		{"cut", between("substr("+a+", 0, 8)", "substr("+a+", 0, 9)"), "accept data.key", "another way"},
		{"swapped", between(`"a=${`+a+`} b=${`+b+`}"`, `"a=${`+b+`} b=${`+a+`}"`), "accept data.key", "gives way"},
		{"the user's new variable", between(a, "var.added"), "warned data.key", "set the variable"},
		{"a sensitive variable", between("var.password", ""), "accept data.key", "use the new name"},
		{"any other variable", between("var.host", ""), "", ""},
		{"a renamed key", world{old: secret, next: renamed, adjust: holding("var.password", "")}, "accept data.other", "has left data.key"},
	})
}

func TestGuardHashedPassword(t *testing.T) {
	const address = "random_id.chart_a"
	secret := document("v1", "Secret", "a", "data: {key: Yg==}")
	between := func(old, next string) world {
		hashing := func(password string) map[string]*tree.Node {
			return map[string]*tree.Node{address: tree.MapOf("keepers", tree.MapOf(resource.SaltedKey, hcl.Expression("bcrypt("+password+")")))}
		}
		return world{old: secret, next: secret, adjust: func(m *memory.Memory, o *Output) {
			holding(address+".keepers.hash", address+".keepers.hash")(m, o)
			o.Generated = []resource.Generated{{Address: address, Holder: o.Objects[0].Root, Path: tree.NewPath("data", "key")}}
			m.Inputs.Generated, o.Inputs.Generated = hashing(old), hashing(next)
		}}
	}
	wantHazards(t, guardHashedPassword, []row{
		{"the same", between("var.password", "var.password"), "", ""},
		{"the vendor's default", between("var.password", `"changeme"`), "accept data.key", "use the new name"},
		{"the user gives one", between(`"changeme"`, "var.password"), "", ""},
	})
}

func TestGuardPrinted(t *testing.T) {
	const password = "random_password.chart_a.result"
	configMap, secret := document("v1", "ConfigMap", "a", "data: {key: b}"), document("v1", "Secret", "a", "data: {key: Yg==}")
	wantHazards(t, guardPrinted, []row{
		{"in a ConfigMap", world{next: configMap, adjust: holding("", password)}, "accept data.key", "kubectl_manifest"},
		{"as before", world{old: configMap, next: configMap, adjust: holding(password, password)}, "", ""},
		{"in a checksum", world{next: configMap, adjust: holding("", hcl.Disclosed(hcl.Expression("sha256("+password+")")).Value)}, "", ""},
		{"with a type that hides it", world{next: configMap, nextType: otherType, adjust: holding("", password)}, "", ""},
		{"in a Secret", world{next: secret, adjust: holding("", password)}, "", ""},
	})
}

func TestGuardWithheld(t *testing.T) {
	const spelt, withheld = `sha256("me:secret@${var.host}")`, `sha256(jsonencode(["0a1b", var.host]))`
	workload, path := document("apps/v1", "Deployment", "a", "spec: {template: {metadata: {annotations: {sum: a}}}}"), []string{"spec", "template", "metadata", "annotations", "sum"}
	between := func(old, next string) world {
		return world{old: workload, next: workload, adjust: func(m *memory.Memory, o *Output) {
			using(hcl.Disclosed(hcl.Expression(next)).Value, path...)(m, o)
			tree.Replace(tree.Get(m.Object(o.Objects[0].ID).Written().Manifest, path...), hcl.Disclosed(hcl.Expression(old)))
		}}
	}
	wantHazards(t, guardWithheld, []row{
		{"no longer spelt out", between(spelt, withheld), "warned spec.template.metadata.annotations.sum", "change the password"},
		{"another text", between(spelt, `sha256("${var.host}")`), "", ""},
		{"withheld before", between(`sha256(jsonencode(["2c3d", var.host]))`, withheld), "", ""},
	})
}
