package filters_test

import (
	"fmt"
	"os"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/vendorize/vendorize/filters"
)

func Example() {
	const input = `apiVersion: v1
kind: ResourceQuota
metadata:
  name: budget
spec:
  hard:
    cpu: 0.5
status: {}
`
	shared := &filters.Context{}
	err := kio.Pipeline{
		Inputs:  []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(input)}},
		Filters: []kio.Filter{filters.Status{Context: shared}, filters.Quantities{Context: shared}},
		Outputs: []kio.Writer{kio.ByteWriter{Writer: os.Stdout}},
	}.Execute()
	if err != nil {
		fmt.Println(err)
	}
	for _, finding := range shared.Findings() {
		fmt.Printf("# line %d, %s: %s\n", finding.Position.Line, finding.Path, finding.Message)
	}
	// Output:
	// apiVersion: v1
	// kind: ResourceQuota
	// metadata:
	//   name: budget
	// spec:
	//   hard:
	//     cpu: 500m
	// # line 8, status: the status is an empty stub
	// # line 7, spec.hard.cpu: the server stores this quantity in another form
}
