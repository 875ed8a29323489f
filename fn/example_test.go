package fn_test

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/vendorize/vendorize/fn"
)

func ExampleFunction_Run() {
	const input = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: Namespace
  metadata: {name: tools}
  status: {}
`
	if err := (fn.Function{}).Run(context.Background(), strings.NewReader(input), os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output:
	// apiVersion: config.kubernetes.io/v1
	// kind: ResourceList
	// items:
	// - apiVersion: v1
	//   kind: Namespace
	//   metadata: {name: tools}
	// results:
	// - message: the status is an empty stub
	//   severity: info
	//   resourceRef:
	//     apiVersion: v1
	//     kind: Namespace
	//     name: tools
	//   field:
	//     path: status
	//   tags:
	//     rule: status
	//     remedy: remove it
}
