package stack

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"
)

// WithLiveSecrets returns the first of two renderings of a chart. Where the second has another text, the
// chart generates it, and the live object's takes its place if that has the same shape. The judge finds any other.
func (c *Cluster) WithLiveSecrets(first, second []Object, namespace string) []Object {
	c.t.Helper()
	if len(first) != len(second) {
		c.t.Fatalf("Helm renders %d objects, and then %d", len(first), len(second))
	}
	first, second = c.inNamespace(first, namespace), c.inNamespace(second, namespace)
	live := c.ask(first, "get")
	for i, object := range first {
		found := live.about(object)
		if found == nil {
			continue
		}
		if object.GetKind() == "Secret" { // whose stringData the server stores in data
			texts := map[string]Value{}
			for key, value := range entries(found.Object["data"]) {
				text, _ := base64.StdEncoding.DecodeString(fmt.Sprint(value))
				texts[key] = string(text)
			}
			found.Object["stringData"] = texts
		}
		takeGenerated(object.Object, second[i].Object, found.Object)
	}
	return first
}

// takeGenerated changes first's maps and lists in place.
func takeGenerated(first, second, live Value) Value {
	switch first := first.(type) {
	case map[string]Value:
		for key, value := range first {
			first[key] = takeGenerated(value, entries(second)[key], entries(live)[key])
		}
	case []Value:
		for i := range min(len(first), len(items(second)), len(items(live))) {
			first[i] = takeGenerated(first[i], items(second)[i], items(live)[i])
		}
	case string:
		other, varies := second.(string)
		if text, isText := live.(string); varies && other != first && isText && shapeOf(text) == shapeOf(first) {
			return text
		}
	}
	return first
}

// shapeOf returns what a PEM text holds, or else the text's length, within any base64.
func shapeOf(text string) string {
	if block, _ := pem.Decode([]byte(text)); block != nil {
		return strings.TrimPrefix(block.Type, "RSA ")
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && text != "" {
		if block, _ := pem.Decode(decoded); block != nil {
			return "base64 of " + shapeOf(string(decoded))
		}
	}
	return fmt.Sprint(len(text), " bytes")
}
