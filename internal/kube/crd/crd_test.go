package crd_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

// wantKept asks the API server's own code whether the schema is structural and keeps all of the resources.
func wantKept(t *testing.T, schema *tree.Node, resources ...*tree.Node) {
	t.Helper()
	var external v1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	err := json.Unmarshal(tree.JSON(schema), &external)
	if err == nil {
		err = v1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
	}
	var s *structural.Structural
	if err == nil {
		s, err = structural.NewStructural(&internal)
	}
	if err == nil {
		err = structural.ValidateStructural(nil, s).ToAggregate()
	}
	if err != nil {
		t.Fatalf("%v\n%.1000s", err, tree.JSON(schema))
	}
	for _, resource := range resources {
		var sent, pruned any
		_, _ = json.Unmarshal(tree.JSON(resource), &sent), json.Unmarshal(tree.JSON(resource), &pruned)
		if pruning.Prune(pruned, s, true); !reflect.DeepEqual(sent, pruned) {
			t.Errorf("%v is pruned to %v", sent, pruned)
		}
	}
}

func TestConvertMakesAnySchemaStructural(t *testing.T) {
	resource := testkit.Parse(t, "{extra: {a: 1}, spec: {a: {b: {c: 1}}, list: [{name: a, b: {c: 1}}]}}")[0]
	for schema, lost := range map[string]string{
		"null":                       "",
		"{required: [spec]}":         "",
		"{additionalProperties: {}}": "additionalProperties",
		"{properties: {spec: null}}": "",
		"{properties: {kind: {}, metadata: {description: d}}}":                                               "",
		"{properties: {metadata: {properties: {name: {maxLength: 3}, labels: {}}}}}":                         "metadata",
		"{properties: {spec: {type: object, additionalProperties: true}}}":                                   "",
		"{properties: {spec: {additionalProperties: {type: object}}}}":                                       "",
		"{properties: {spec: {properties: {a: {}}, additionalProperties: false}}}":                           "additionalProperties",
		"{properties: {spec: {properties: {list: {type: array}}}}}":                                          "",
		"{properties: {spec: {properties: {list: {items: {properties: {name: {}}}}}}}}":                      "",
		"{properties: {spec: {properties: {list: {items: [{}], uniqueItems: true}}}}}":                       "uniqueItems items",
		"{properties: {port: {anyOf: [{type: string}, {type: integer}]}}}":                                   "",
		"{properties: {spec: {oneOf: [{type: string}, {type: object}]}}}":                                    "oneOf",
		"{properties: {spec: {type: object, anyOf: [{type: object, properties: {a: {minProperties: 1}}}]}}}": "",
		"{properties: {spec: {not: {properties: {a: {type: string}}}}}}":                                     "not",
		"{properties: {spec: {$ref: x, patternProperties: {a: {}}, pattern: '(?=a)'}}}":                      "$ref patternProperties pattern",
	} {
		root := testkit.Parse(t, "kind: CustomResourceDefinition\nspec: {version: v1, validation: {openAPIV3Schema: "+schema+"}}")[0]
		losses := crd.Convert(root)
		wantKept(t, crd.Read(root).Versions[0].Schema, resource)
		keywords := strings.Fields(lost)
		for i, loss := range losses {
			if len(losses) != len(keywords) || !strings.Contains(loss.What, keywords[i]) {
				t.Errorf("%s loses %v, want %s", schema, losses, lost)
			}
		}
		if len(losses) == 0 && lost != "" {
			t.Errorf("%s reports no loss of %s", schema, lost)
		}
	}
}

func TestConvertMovesFields(t *testing.T) {
	roots := testkit.Parse(t, `
metadata: {name: a}
spec:
  group: a.k8s.io
  version: v1
  versions: [{name: v1, served: true, storage: true}, {name: v2, served: true}]
  preserveUnknownFields: false
  validation: {openAPIV3Schema: {type: object, maximum: 9223372036854775807}}
  subresources: {status: {}}
  additionalPrinterColumns: [{JSONPath: .a}]
  conversion: {strategy: Webhook, webhookClientConfig: {url: u}}
---
apiVersion: apiextensions.k8s.io/v1
metadata: {name: a, annotations: {api-approved.kubernetes.io: "unapproved, converted from apiextensions.k8s.io/v1beta1"}}
spec:
  group: a.k8s.io
  scope: Namespaced
  conversion: {strategy: Webhook, webhook: {clientConfig: {url: u}, conversionReviewVersions: [v1beta1]}}
  versions:
  - &v1
    name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, maximum: 9223372036854775807}}
    subresources: {status: {}}
    additionalPrinterColumns: [{jsonPath: .a}]
  - {<<: *v1, name: v2, storage: false}
`)
	if losses := crd.Convert(roots[0]); len(losses) > 0 || !tree.Equal(roots[0], roots[1]) {
		t.Errorf("%s, %v", tree.JSON(roots[0]), losses)
	}
}

func TestDeclareOnTheCorpus(t *testing.T) {
	var objects []*tree.Node
	for _, path := range testkit.Corpus(t, "*/*/*") {
		objects = append(objects, testkit.Parse(t, string(testkit.ReadFile(t, path)))...)
	}
	declared := 0
	for _, root := range objects {
		definition := crd.Read(root)
		if definition == nil {
			continue
		}
		for _, version := range definition.Versions {
			var usage crd.Usage
			var samples []*tree.Node
			for _, sample := range objects {
				if id := object.Identify(sample); id.GroupKind() == definition.Kind && id.Version() == version.Name && version.Schemaless() {
					samples = append(samples, sample)
					usage.Add(sample)
				}
			}
			declared += len(version.Declare(&usage))
			wantKept(t, version.Schema, samples...)
			if version.Schemaless() {
				t.Errorf("%s is still schemaless", definition.Name)
			}
		}
	}
	if declared < 100 {
		t.Errorf("only %d keys were declared", declared)
	}
}
