package filters_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/shape"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

var samples = map[shape.Kind][]string{
	shape.String: {`""`, `"a"`}, shape.Bool: {"false", "true"}, shape.Integer: {"0", "7"}, shape.Number: {"0", "0.5"},
	shape.Bytes: {`""`, `"dGV4\ndA=="`}, shape.IntOrString: {"0", "80", `"http"`}, shape.Time: {`"2020-01-01T01:00:00.000000+01:00"`},
	shape.Quantity: {"0", "0.5", "1000", `"1000m"`, `"1024Mi"`, `"1.5Gi"`, `"0.5Ki"`, `"1e3"`},
}

// randomValue returns a value of the shape, rich in nulls and zero values.
func randomValue(t *testing.T, r *rand.Rand, s *shape.Shape, depth int) *tree.Node {
	n := tree.Map()
	switch s.Kind {
	case shape.Struct:
		_, typed := s.Type.FieldByName("TypeMeta")
		for _, key := range slices.Sorted(maps.Keys(s.Fields)) {
			switch choice := r.IntN(8); {
			case typed && (key == "kind" || key == "apiVersion") || depth > 7 || choice > 6-depth/2 || s.Fields[key].Shape.Kind == shape.Opaque:
			case choice == 0:
				tree.Append(n, key, testkit.Parse(t, "[null]")[0].Content[0])
			default:
				tree.Append(n, key, randomValue(t, r, s.Fields[key].Shape, depth+1))
			}
		}
	case shape.Map:
		if r.IntN(3) > 0 && s.Elem.Kind != shape.List { // protobuf loses a list that is empty
			tree.Append(n, "k", randomValue(t, r, s.Elem, depth+1))
		}
	case shape.List:
		if n = tree.List(); r.IntN(3) > 0 && s.Elem.Kind != shape.Opaque {
			n.Content = append(n.Content, randomValue(t, r, s.Elem, depth))
		}
	default:
		if choices := samples[s.Kind]; choices != nil {
			n = testkit.Parse(t, choices[r.IntN(len(choices))])[0]
		}
	}
	return n
}

type message interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

func decodeTyped(t *testing.T, goType reflect.Type, root *tree.Node) message {
	typed := reflect.New(goType).Interface().(message)
	if err := json.Unmarshal(tree.JSON(root), typed); err != nil {
		t.Fatal(err)
	}
	return typed
}

// stored returns the object as the server would return it after keeping it as protobuf.
func stored(t *testing.T, goType reflect.Type, typed message) *tree.Node {
	read := reflect.New(goType).Interface().(message)
	data, err := typed.Marshal()
	if err == nil {
		err = read.Unmarshal(data)
	}
	if err == nil {
		data, err = json.Marshal(read)
	}
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Parse(t, string(data))[0]
}

func TestCanonicalFormOfEveryKind(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, id := range builtin.All() {
		s := builtin.Shape(id)
		for range 15 {
			root := tree.Texts("apiVersion", id.APIVersion, "kind", id.Kind)
			root.Content = append(root.Content, randomValue(t, r, s, 0).Content...)
			before, input := decodeTyped(t, s.Type, root), tree.JSON(root)
			for _, name := range []string{"zero-values", "quantities", "encodings"} {
				if _, err := filters.Named(name, nil, filters.Settings{}).Filter([]*yaml.RNode{yaml.NewRNode(root)}); err != nil {
					t.Fatal(err)
				}
			}
			after := decodeTyped(t, s.Type, root)
			if !equality.Semantic.DeepEqual(before, after) {
				t.Fatalf("%s\nmeans something else as\n%s", input, tree.JSON(root))
			}
			returned := stored(t, s.Type, after)
			tree.Walk(root, func(path tree.Path, sent *tree.Node) bool {
				if text := path.String(); text == "apiVersion" || text == "kind" || strings.HasSuffix(text, ".dependencies") {
					return false
				}
				if got := tree.Find(returned, path); len(got) == 0 || got[0].Value.Kind != sent.Kind || tree.IsScalar(sent) && !tree.Equal(got[0].Value, sent) {
					t.Fatalf("%s %s: the server would not return %s as %s", id.APIVersion, id.Kind, path, tree.JSON(sent))
				}
				return true
			})
		}
	}
}
