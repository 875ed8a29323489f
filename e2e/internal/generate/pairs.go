// Package generate makes valid objects that leave their defaults unset, of built-in kinds and of random CRDs.
package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

//go:embed pairs.yaml
var pairsText []byte

// Pair is two releases of one object.
type Pair struct{ Old, New stack.Object }

// Pairs takes the templates in turn. A pair depends only on the seed and its position, and not on the count.
func Pairs(seed uint64, count int) []Pair {
	templates := load(pairsText, "templates")
	pairs, ports := make([]Pair, count), newNodePorts()
	for i := range pairs {
		template := templates[i%len(templates)]
		name := fmt.Sprintf("%s-%d", strings.ToLower(fmt.Sprint(template["kind"])), i)
		d := drawer{rand.New(rand.NewPCG(seed, uint64(i))), entries{"$name": name, "$nodePort": ports.take(template)}}
		var drawn versions
		for reflect.DeepEqual(drawn[0], drawn[1]) {
			drawn = d.mapOf(template)
		}
		pairs[i] = Pair{stack.Object{Object: drawn[0].(entries)}, stack.Object{Object: drawn[1].(entries)}}
	}
	return pairs
}

// nodePorts is the band that the server allocates last, so that a fixed port is never taken.
type nodePorts struct{ next, last int64 }

func newNodePorts() *nodePorts { return &nodePorts{next: 30000, last: 30085} }

// take returns a port for a Service, and nil once the band is used up.
func (p *nodePorts) take(template entries) stack.Value {
	if template["kind"] != "Service" || p.next > p.last {
		return nil
	}
	p.next++
	return p.next - 1
}

// load returns a list of maps from one of this package's own files.
func load(text []byte, key string) []entries {
	var file entries
	if err := yaml.Unmarshal(text, &file); err != nil {
		panic(err)
	}
	var list []entries
	for _, item := range file[key].(items) {
		list = append(list, item.(entries))
	}
	return list
}
