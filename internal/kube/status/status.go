// Package status builds the kubectl arguments that put a relocated status back.
package status

import (
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/shell"
)

// Relocated is a status that was taken out of its object.
type Relocated struct {
	id   object.ID
	json string
	// routes holds the flags of each way in which the server might accept it.
	routes [][]string
}

// Read returns the status in an object's annotation, or nil if there is no valid one.
func Read(root *tree.Node, index crd.Index) *Relocated {
	value, valid := decode.JSON(tree.Text(object.Annotation(root, object.StatusAnnotation)))
	if !valid {
		return nil
	}
	r := &Relocated{id: object.Identify(root), json: string(tree.JSON(value))}
	direct, subresource := []string{}, []string{"--subresource=status"}
	switch version := index.VersionOf(r.id); {
	case builtin.Is(r.id.GroupKind()) || version != nil && version.StatusSubresource:
		r.routes = [][]string{subresource}
	case version != nil:
		r.routes = [][]string{direct}
	default:
		r.routes = [][]string{direct, subresource}
	}
	return r
}

// RouteKnown reports whether it is known if the kind has a status subresource.
func (r *Relocated) RouteKnown() bool { return len(r.routes) == 1 }

// ShellCommand returns the command, for a POSIX shell, that merges the status into the live object's.
func (r *Relocated) ShellCommand() string {
	return shell.Join(slices.Concat([]string{"kubectl"}, r.id.KubectlArguments("patch"), r.routes[0], []string{"--type=merge", "-p", `{"status":` + r.json + `}`}))
}

// GuardedPatches returns the arguments of commands that set the status only if
// the object has none. The server makes the test and the change in one step.
func (r *Relocated) GuardedPatches() [][]string {
	patch := `[{"op":"test","path":"/status","value":null},{"op":"add","path":"/status","value":` + r.json + `}]`
	var commands [][]string
	for _, route := range r.routes {
		commands = append(commands, slices.Concat(r.id.KubectlArguments("patch"), route, []string{"--type=json", "-p", patch}))
	}
	return commands
}

// Probe returns the arguments of a command that fails unless the object has a status.
func (r *Relocated) Probe() []string {
	return append(r.id.KubectlArguments("get"), "--allow-missing-template-keys=false", "--output=jsonpath={.status}")
}
