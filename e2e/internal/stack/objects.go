package stack

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Object is a Kubernetes object as kubectl reads it.
type Object = unstructured.Unstructured

// Parse reads manifests with kubectl's own decoder, so that no check depends on vendorize's.
func Parse(t testing.TB, text string) []Object {
	t.Helper()
	var objects []Object
	decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096)
	for {
		var raw runtime.RawExtension
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return objects
		} else if err != nil {
			t.Fatal(err)
		}
		if len(raw.Raw) == 0 {
			continue
		}
		switch decoded, _, err := unstructured.UnstructuredJSONScheme.Decode(raw.Raw, nil, nil); decoded := decoded.(type) {
		case *unstructured.UnstructuredList:
			objects = append(objects, decoded.Items...)
		case *Object:
			objects = append(objects, *decoded)
		default:
			t.Fatal(err)
		}
	}
}

// ParseFiles reads the manifests in files.
func ParseFiles(t testing.TB, paths ...string) []Object {
	t.Helper()
	var objects []Object
	for _, path := range paths {
		objects = append(objects, Parse(t, ReadFile(t, path))...)
	}
	return objects
}

// JSON returns the objects as a stream.
func JSON(t testing.TB, objects ...Object) string {
	t.Helper()
	var stream strings.Builder
	for _, object := range objects {
		data, err := object.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		stream.Write(data)
	}
	return stream.String()
}

// Name returns KIND/NAME.
func Name(object Object) string { return object.GetKind() + "/" + object.GetName() }

// Reference identifies an object within a test. A cluster-scoped one has no namespace.
type Reference struct{ Kind, Namespace, Name string }

// ReferenceTo returns an object's reference.
func ReferenceTo(object Object) Reference {
	return Reference{object.GetKind(), object.GetNamespace(), object.GetName()}
}

// String returns KIND/NAMESPACE/NAME, or KIND/NAME.
func (r Reference) String() string { return path.Join(r.Kind, r.Namespace, r.Name) }

func sortedReferences[V Object | string](byReference map[Reference]V) []Reference {
	return slices.SortedFunc(maps.Keys(byReference), func(a, b Reference) int { return strings.Compare(a.String(), b.String()) })
}

// Kubectl returns a command against the cluster.
func (c *Cluster) Kubectl(args ...string) Command {
	return Command{Name: "kubectl", Args: append([]string{"--kubeconfig", c.Kubeconfig, "--context", Context, "--cache-dir", c.path("cache")}, args...)}
}

// Send gives kubectl manifests on standard input, and returns the objects that it prints.
func (c *Cluster) Send(manifests string, args ...string) []Object {
	c.t.Helper()
	command := c.Kubectl(append(args, "-f", "-", "-o", "json")...)
	command.Stdin = manifests
	return Parse(c.t, command.Run(c.t))
}

// Get returns a JSONPath of a live object, such as Get("-n", "vendor", "widget/main", "{.spec}").
func (c *Cluster) Get(args ...string) string {
	c.t.Helper()
	last := len(args) - 1
	return c.Kubectl(slices.Concat([]string{"get"}, args[:last], []string{"-o", "jsonpath=" + args[last]})...).Run(c.t)
}

// CreateNamespaces creates those that do not exist.
func (c *Cluster) CreateNamespaces(names ...string) {
	c.t.Helper()
	var manifests strings.Builder
	for _, name := range names {
		fmt.Fprintf(&manifests, "---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s}}\n", name)
	}
	c.Send(manifests.String(), "apply", "--server-side")
}
