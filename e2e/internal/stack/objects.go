package stack

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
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
func Parse(t *testing.T, text string) []Object {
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
func ParseFiles(t *testing.T, paths ...string) []Object {
	t.Helper()
	var objects []Object
	for _, path := range paths {
		objects = append(objects, Parse(t, ReadFile(t, path))...)
	}
	return objects
}

// JSON returns the objects as a stream.
func JSON(t *testing.T, objects ...Object) string {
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

// Drift returns where a server-side dry run of the objects would change the
// live ones. Those that name no namespace are taken to be in the given one.
func (c *Cluster) Drift(namespace string, objects []Object) []string {
	c.t.Helper()
	for i := range objects {
		if objects[i].GetNamespace() == "" {
			objects[i].SetNamespace(namespace) // kubectl drops it from a cluster-scoped kind
		}
	}
	manifests := JSON(c.t, objects...)
	live := c.Send(manifests, "get")
	applied := c.Send(manifests, "apply", "--server-side", "--force-conflicts", "--dry-run=server", "--field-manager", "vendor")
	if len(live) != len(objects) || len(applied) != len(objects) {
		c.t.Fatalf("of %d objects, %d are live and %d were applied", len(objects), len(live), len(applied))
	}
	var drift []string
	for i := range live {
		for _, object := range []Object{live[i], applied[i]} {
			object.SetGeneration(0)
			object.SetResourceVersion("")
			unstructured.RemoveNestedField(object.Object, "status")
		}
		drift = append(drift, Differences(Name(live[i]), live[i].Object, applied[i].Object)...)
	}
	return drift
}

// Differences returns the paths at which two JSON values differ. A null is as good as a missing key.
func Differences(path string, a, b any) []string {
	var paths []string
	mapA, isMapA := a.(map[string]any)
	mapB, isMapB := b.(map[string]any)
	listA, isListA := a.([]any)
	listB, isListB := b.([]any)
	switch {
	case isMapA && isMapB:
		for key := range mapA {
			paths = append(paths, Differences(path+"."+key, mapA[key], mapB[key])...)
		}
		for key := range mapB {
			if _, compared := mapA[key]; !compared {
				paths = append(paths, Differences(path+"."+key, nil, mapB[key])...)
			}
		}
	case isListA && isListB && len(listA) == len(listB):
		for i := range listA {
			paths = append(paths, Differences(fmt.Sprintf("%s[%d]", path, i), listA[i], listB[i])...)
		}
	case !reflect.DeepEqual(a, b):
		paths = append(paths, fmt.Sprintf("%s: %.80s != %.80s", path, spell(a), spell(b)))
	}
	return paths
}

func spell(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
