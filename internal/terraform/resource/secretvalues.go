package resource

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	corev1 "k8s.io/api/core/v1"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// valuesSuffix ends the names of the local value that holds a Secret's data, and of the trigger that has it rewritten.
const valuesSuffix = "_values"

// isText is the condition under which a value in base64 survives as one of Terraform's strings, which are normalized UTF-8.
const isText = "try(base64encode(base64decode(value)) == value, false)"

// secretKeys sorts the keys of a Secret's data by what can keep them current.
type secretKeys struct {
	// placeholders are created, and then left to others.
	placeholders []string
	// rewritten need a rewrite of the whole Secret, since server-side apply takes only text, and would remove a key that the type requires when its helper is destroyed.
	rewritten []string
	// ceded are those of both lists that have a value, and that others may change for good.
	ceded []string
	// text and unsure are applied. Whether an unsure one is text shows only in Terraform.
	text, unsure bool
}

func (r *Resource) secretKeys() (keys secretKeys) {
	data := tree.Get(r.Root, "data")
	if tree.IsUnknown(data) {
		if r.leavesToOthers("data") {
			keys.ceded = []string{"*"}
		}
		keys.text, keys.unsure = true, true
		return keys
	}
	for key, value := range tree.Fields(data) {
		if isPlaceholder(value) {
			keys.placeholders = append(keys.placeholders, key)
			continue
		}
		decoded, _ := base64.StdEncoding.DecodeString(value.Value)
		certain := utf8.Valid(decoded) && norm.NFC.IsNormal(decoded)
		if tree.IsUnknown(value) {
			certain = strings.HasPrefix(value.Value, "base64encode(")
		}
		switch keys.text = keys.text || certain || tree.IsUnknown(value); {
		case r.cedes(key) && r.Remembered && !tree.IsUnknown(value) && !slices.Contains(r.Resent, key):
			keys.placeholders, keys.ceded = append(keys.placeholders, key), append(keys.ceded, key)
		case r.cedes(key):
			keys.rewritten, keys.ceded = append(keys.rewritten, key), append(keys.ceded, key)
		case !certain || r.requiresKeys():
			keys.rewritten, keys.unsure = append(keys.rewritten, key), keys.unsure || !certain
		}
	}
	return keys
}

func (r *Resource) cedes(key string) bool { return r.Contested || r.leavesToOthers("data", key) }

// ResentKeys returns the ceded keys whose value the vendor has changed, in this release or an earlier one.
// Any other is never written over a live value, not even when the Secret is imported.
func (r *Resource) ResentKeys(earlier memory.Written) (keys []string) {
	for key, value := range tree.Fields(tree.Get(r.Root, "data")) {
		before := tree.Get(earlier.Manifest, "data", key)
		if r.cedes(key) && !isPlaceholder(value) && !tree.IsUnknown(value) && (slices.Contains(earlier.Resent, key) || before != nil && before.Value != value.Value) {
			keys = append(keys, key)
		}
	}
	return keys
}

// isPlaceholder is true for no bytes, and for the lone line break that `echo | base64` gives.
func isPlaceholder(value *tree.Node) bool { return value.Value == "" || value.Value == "Cg==" }

// leavesToOthers reports whether the user has named a field, or one above it, as computed.
func (r *Resource) leavesToOthers(keys ...string) bool {
	return slices.ContainsFunc(r.Computed, func(path tree.Path) bool {
		return len(path) <= len(keys) && slices.EqualFunc(path, keys[:len(path)], func(step tree.Step, key string) bool {
			text, _ := step.Key()
			return text == key
		})
	})
}

// requiresKeys reports whether the server may refuse the Secret without some of its keys.
func (r *Resource) requiresKeys() bool {
	secretType := tree.Get(r.Root, "type")
	return tree.IsUnknown(secretType) || strings.HasPrefix(tree.Text(secretType), "kubernetes.io/") && secretType.Value != string(corev1.SecretTypeServiceAccountToken)
}

// IsSealed reports whether a Secret is immutable.
func IsSealed(root *tree.Node) bool { return tree.IsTrue(tree.Get(root, "immutable")) }

// createsWhole reports whether the Secret is created with all its values. Those then outlive their helper, so only a run that knows of them can remove one.
func (r *Resource) createsWhole() bool {
	data := tree.Get(r.Root, "data")
	return data != nil && (IsSealed(r.Root) || !tree.IsUnknown(data) && (r.Remembered || r.GoesLast))
}

// rewritesSecret reports whether the resource must be able to write all of the Secret's data again.
func (r *Resource) rewritesSecret() bool {
	if !r.Type.Limits().OnlySecrets || IsSealed(r.Root) {
		return false
	}
	keys := r.secretKeys()
	return len(keys.placeholders)+len(keys.rewritten) > 0 || keys.unsure
}

func (r *Resource) secretValues() *tree.Node { return hcl.Expression("local." + r.Name + valuesSuffix) }

func (r *Resource) rewriteTrigger() string { return "terraform_data." + r.Name + valuesSuffix }

func (r *Resource) pickValues(keys []string) *tree.Node {
	if len(keys) == 0 {
		return tree.Map()
	}
	return hcl.Expressionf("{ for key in %s : key => %s[key] }", tree.Strings(keys...), r.secretValues())
}

// enforcedValues returns those that a rewrite puts over the live ones, and firstValues those that it adds where they are missing.
func (r *Resource) enforcedValues() *tree.Node {
	switch keys := r.secretKeys(); {
	case !tree.IsUnknown(tree.Get(r.Root, "data")):
		return r.pickValues(keys.rewritten)
	case r.requiresKeys() || len(keys.ceded) > 0:
		return r.secretValues()
	}
	return hcl.Expressionf("{ for key, value in %s : key => value if !"+isText+" }", r.secretValues())
}

func (r *Resource) firstValues() *tree.Node {
	if r.createsWhole() || r.leavesToOthers("data") {
		return r.secretValues()
	}
	return r.pickValues(r.secretKeys().placeholders)
}

// rewrittenValues is always sensitive, since a mark that comes and goes would show as an update.
func (r *Resource) rewrittenValues() *tree.Node {
	return hcl.Expressionf("sensitive(merge(%s, %s, %s))", r.firstValues(), hcl.Expression("data."+r.Address()+"_live.binary_data"), r.enforcedValues())
}

// textValues returns the values that server-side apply keeps current, or nil.
func (r *Resource) textValues() *tree.Node {
	keys := r.secretKeys()
	var conditions []string
	if others := slices.Compact(slices.Sorted(slices.Values(slices.Concat(keys.placeholders, keys.ceded)))); len(others) > 0 {
		conditions = append(conditions, "!contains("+hcl.Inline(tree.Strings(others...))+", key)")
	}
	if keys.unsure {
		conditions = append(conditions, isText)
	}
	if !keys.text {
		return nil
	} else if slices.Contains(keys.ceded, "*") {
		return tree.Map()
	}
	filter := strings.TrimSuffix(" if "+strings.Join(conditions, " && "), " if ")
	return hcl.Expression("sensitive({ for key, value in " + r.secretValues().Value + " : key => base64decode(value)" + filter + " })")
}

func (r *Resource) writeSecretValues(w *hcl.Writer) {
	if data := tree.Get(r.Root, "data"); data != nil {
		w.Block("locals", func() { w.Call(r.Name+valuesSuffix, "sensitive(", data, ")") }, "The Secret's data, in base64.")
	}
	if !r.rewritesSecret() {
		return
	}
	w.Block(fmt.Sprintf(`resource "terraform_data" %q`, r.Name+valuesSuffix), func() {
		w.Attribute("triggers_replace", hcl.Expressionf("sensitive(sha256(jsonencode([%s, %s])))", tree.Strings(r.secretKeys().placeholders...), r.enforcedValues()))
		if len(r.Resent) > 0 { // for the next run to read back
			w.Attribute("input", tree.Strings(r.Resent...))
		}
	}, "When this changes, the Secret is written again, with the bytes that others have put there.")
	read := func(suffix, argument string, value *tree.Node, comments ...string) {
		w.Block(fmt.Sprintf("data %q %q", r.Type.Name(), r.Name+suffix), func() {
			r.writeProvider(w)
			w.Block("metadata", func() { w.Attributes(tree.Texts("name", r.ID.Name, "namespace", cmp.Or(r.ID.Namespace, "default"))) })
			w.Attribute(argument, value)
		}, comments...)
	}
	read("_keys", "depends_on", hcl.Expressions([]string{r.rewriteTrigger()}), "These two read those bytes just before. Only a key that is asked for by name comes back unchanged.")
	read("_live", "binary_data", hcl.Expression("try({ for key in keys(data."+r.Address()+`_keys.data) : key => "" }, {})`))
}
