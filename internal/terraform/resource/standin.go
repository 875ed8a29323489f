package resource

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// StandIns holds, by the reference to a generated value, the expression of the local value that is written in its place.
// Only files have them. So no digest or trigger changes when a value is adopted, which would run a hook or replace an object.
type StandIns map[string]*tree.Node

// uuidOfHex spells 16 bytes as a UUID of version 4.
const uuidOfHex = `replace(%s, "/^(.{8})(.{4}).(.{3}).(.{3})(.{12})$/", "$1-$2-4$3-a$4-$5")`

// StandInsOf returns those that some values need.
func StandInsOf(generated []Generated) StandIns {
	standIns := StandIns{}
	for _, g := range generated {
		if IsHiddenUUID(g.Address) {
			standIns[g.Reference()] = g.madeBy(g.Address)
		}
		if !g.Adopted {
			continue
		}
		standIns[g.Reference()] = adoptedOr(g.Address, adoptedKey, g.madeBy(g.Address))
		if hash := g.Address + "." + HashAttribute; g.Hashed {
			standIns[hash] = adoptedOr(g.Address, adoptedHashKey, hcl.Expression(hash))
		}
	}
	return standIns
}

// madeBy returns the password that the resource generates, given its address or self.
func (g Generated) madeBy(resource string) *tree.Node {
	value := hcl.Expression(resource + strings.TrimPrefix(g.Reference(), g.Address))
	if IsHiddenUUID(g.Address) {
		return hcl.Expressionf(uuidOfHex, value)
	}
	return value
}

func standInName(reference string) string { return strings.ReplaceAll(reference, ".", "_") }

var standInReference = regexp.MustCompile(`^local\.(random_[a-z]+)_(` + GeneratedPrefix + `.*)_(result|base64|hex|` + HashAttribute + `)$`)

// In returns a copy of a value that refers to the stand-ins.
func (s StandIns) In(value *tree.Node) *tree.Node {
	value = tree.Clone(value)
	tree.Walk(value, func(_ tree.Path, n *tree.Node) bool {
		if tree.IsUnknown(n) && len(s) > 0 {
			tree.Replace(n, hcl.ReplaceReferences(n, func(reference string) string {
				if s[reference] == nil {
					return ""
				}
				return "local." + standInName(reference)
			}))
		}
		return true
	})
	return value
}

// asWritten returns the resource with its stand-ins and its adopted checksums in place.
func (r *Resource) asWritten() *Resource {
	if len(r.StandIns) == 0 && r.Checksums == nil {
		return r
	}
	respell := func(form Resource) *Resource {
		root, maps := tree.Clone(form.Root), form.Maps
		r.Checksums.putIn(root)
		root, form.Maps = r.StandIns.In(root), nil
		tree.Walk(form.Root, func(path tree.Path, n *tree.Node) bool {
			if slices.Contains(maps, n) {
				form.Maps = append(form.Maps, tree.Find(root, path)[0].Value)
			}
			return true
		})
		form.Root, form.StandIns, form.Checksums = root, nil, nil
		return &form
	}
	written := respell(*r)
	if r.AtInstall != nil {
		written.AtInstall = respell(*r.AtInstall)
	}
	return written
}

// RestoreReferences undoes the stand-ins and the adopted checksums in blocks that were read back.
func RestoreReferences(blocks []hcl.Block) {
	for _, block := range blocks {
		tree.Walk(block.Arguments, func(_ tree.Path, n *tree.Node) bool {
			if !tree.IsUnknown(n) {
				return true
			}
			if takeChecksumOut(n); strings.Contains(n.Value, "local.random_") {
				tree.Replace(n, hcl.ReplaceReferences(n, func(reference string) string {
					return standInReference.ReplaceAllString(reference, "$1.$2.$3")
				}))
			}
			return true
		})
	}
}
