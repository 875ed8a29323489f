package crd

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

// drawSchema returns a schema, and a way to draw values for it that have gaps and nulls.
func drawSchema(r *rand.Rand, depth int) (string, func() string) {
	body, value := `"type": "integer"`, func() string { return fmt.Sprint(r.IntN(9)) }
	if depth > 0 {
		first, a := drawSchema(r, depth-1)
		second, b := drawSchema(r, r.IntN(depth))
		choice := r.IntN(4)
		body = []string{`"type": "array", "items": ` + first, `"type": "object", "additionalProperties": ` + first, `"type": "object", "properties": {"a": ` + first + `, "b": ` + second + `}`}[min(choice, 2)]
		value = func() string {
			if choice == 0 {
				return "[" + a() + ", " + a() + "]"
			}
			return []string{`{}`, `{"a": ` + a() + `}`, `{"a": ` + a() + `, "b": ` + []func() string{a, b}[min(choice-1, 1)]() + `}`}[r.IntN(3)]
		}
	}
	if r.IntN(2) == 0 {
		body += `, "default": ` + value()
	}
	return fmt.Sprintf(`{%s, "nullable": %t}`, body, r.IntN(3) == 0), func() string { return []string{"null", value(), value(), value()}[r.IntN(4)] }
}

func TestDefaultsAreTheServers(t *testing.T) {
	r, changed := rand.New(rand.NewPCG(1, 1)), 0
	for range 1000 {
		spec, draw := drawSchema(r, 3)
		schema, resource := `{"type": "object", "properties": {"spec": `+spec+`}}`, `{"spec": `+draw()+`}`
		var external v1.JSONSchemaProps
		var internal apiextensions.JSONSchemaProps
		var want any
		if err := errors.Join(json.Unmarshal([]byte(schema), &external), json.Unmarshal([]byte(resource), &want),
			v1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)); err != nil {
			t.Fatal(err)
		}
		servers, err := structural.NewStructural(&internal)
		if err != nil {
			t.Fatal(err)
		}
		defaulting.Default(want, servers)
		wantText, _ := json.Marshal(want)
		got := testkit.Parse(t, resource)[0]
		if withDefaults(testkit.Parse(t, schema)[0]).apply(got); testkit.Canonical(got)[0] != string(wantText) {
			t.Fatalf("%s\nunder %s\nbecomes %s\nand on the server %s", resource, schema, tree.JSON(got), wantText)
		}
		if !tree.Equal(got, testkit.Parse(t, resource)[0]) {
			changed++
		}
	}
	if changed < 100 {
		t.Errorf("only %d resources got a default", changed)
	}
}
