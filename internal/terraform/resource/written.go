package resource

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// Block returns the resource's own block, without those that serve it.
func (r *Resource) Block() []byte {
	var w hcl.Writer
	r.writeBlock(&w)
	return w.Bytes()
}

// HasArgumentsOf reports whether the provider gets the same arguments from the resource as from the first block of a text.
// A text without one, such as a lost file's, shows no difference.
func (r *Resource) HasArgumentsOf(text []byte) bool {
	own := bytes.TrimSpace(r.Block())
	if bytes.Contains(text, own) {
		return true
	}
	arguments := func(text []byte) *tree.Node {
		blocks, _ := hcl.Read("", text)
		if len(blocks) == 0 {
			return nil
		}
		for _, terraforms := range []string{"count", "depends_on", "lifecycle", "provider"} {
			tree.Delete(blocks[0].Arguments, terraforms)
		}
		return blocks[0].Arguments
	}
	earlier := arguments(text)
	return earlier == nil || tree.Equal(earlier, arguments(own))
}

// ReadInputs returns what some blocks say of variables and generated values, once it has restored their references.
func ReadInputs(blocks []hcl.Block) memory.Inputs {
	inputs := memory.Inputs{Defaults: map[string]*tree.Node{}, Generated: map[string]*tree.Node{}, Sensitive: map[string]bool{}}
	RestoreReferences(blocks)
	for _, block := range blocks {
		address := strings.Join(block.Labels, ".")
		if block.Type == "variable" && tree.IsTrue(tree.Get(block.Arguments, "sensitive")) {
			inputs.Sensitive[address] = true
		}
		if value := tree.Get(block.Arguments, "default"); block.Type == "variable" && value != nil {
			inputs.Defaults[address] = value
		} else if block.Type == "resource" && IsGenerated(address) && tree.Get(block.Arguments, "count") == nil {
			inputs.Generated[address] = block.Arguments
		}
	}
	return inputs
}

// InputsOf returns them as the next run will read them back, so that two runs compare like with like.
func InputsOf(variables []Variable, generated []Generated) memory.Inputs {
	blocks, _ := hcl.Read("", slices.Concat(VariableBlocks(variables), GeneratedBlocks(generated, nil, nil)))
	return ReadInputs(blocks)
}
