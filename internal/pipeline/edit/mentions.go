package edit

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/image"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// warnOfMentions warns of each other text that names an image which the edit would change.
// Only the program that reads such a text knows what it means, so it is not rewritten.
func (e Editor) warnOfMentions(x *imageEdit, root *tree.Node) {
	kind := object.Identify(root).GroupKind()
	if kind == object.Secret && strings.HasPrefix(tree.Text(root, "type"), "kubernetes.io/docker") {
		return // credentials name registries, and no images
	}
	// labels holds what says more about a value than its key: a variable's name, or the flag before it.
	labels := map[*tree.Node]string{}
	tree.Walk(root, func(path tree.Path, n *tree.Node) bool {
		if isNeverPulled(path, kind) {
			return false
		}
		if value := tree.Get(n, "value"); value != nil {
			labels[value] = tree.Text(n, "name")
		}
		if repository := tree.Get(n, "repository"); repository != nil && tree.Text(n, "registry") == "" {
			labels[repository] = path.Last()
		}
		for i, item := range tree.Items(n) {
			if i > 0 && strings.HasPrefix(n.Content[i-1].Value, "-") && !strings.Contains(n.Content[i-1].Value, "=") {
				labels[item] = n.Content[i-1].Value
			}
		}
		if !tree.IsString(n) || x.reached[n] {
			return true
		}
		text, label := n.Value, labels[n]
		if label == "" {
			label = path.Last()
		}
		if kind == object.Secret && path.HasPrefix(tree.NewPath("data")) {
			decoded, _ := base64.StdEncoding.DecodeString(text)
			text = string(decoded)
		}
		if name := x.firstMention(label, text); name != "" {
			what := "the image " + name
			if kind == object.Secret {
				what = "an image"
			}
			e.Notes.Add(filters.Warning, report.RuleImages, root, fmt.Sprintf("this value names %s, but vendorize rewrites only the image field of a container", what),
				"if something pulls that image, change the value with a patch").Path = path.String()
		}
		return true
	})
}

// isNeverPulled reports whether a field is prose, an identity, or a record of what once was.
func isNeverPulled(path tree.Path, kind object.GroupKind) bool {
	switch path.Last() {
	case "status":
		return len(path) == 1
	case "description":
		return kind == object.CRD
	case "apiVersion", "apiGroup", "apiGroups", "managedFields", "kubectl.kubernetes.io/last-applied-configuration":
		return true
	}
	return false
}

// firstMention returns the name of the first image in a text that the edit would change.
// It looks at them all, so that each entry that matches one counts as used.
func (x *imageEdit) firstMention(label, text string) (name string) {
	for _, match := range wordAndSign.FindAllStringSubmatch(text, -1) {
		word := strings.TrimRight(match[1], ".:/")
		changes, ref := false, image.Parse(word)
		if looksLikeImage(label, ref) {
			changes = x.rewrite(ref) != ref
		}
		// An operator may take a registry alone, and add the names itself.
		if !changes && !strings.Contains(word, "/") && strings.Contains(word, ".") && namesRegistry.MatchString(label) {
			changes, ref.Name = x.mirrors.apply(word, image.FullPrefix(word)) != word, word
		}
		if changes && name == "" {
			name = ref.Name
		}
		// Only a key or a flag says what the next word is. In "the image pulled", nothing does.
		if label = ""; match[2] != "" || strings.HasSuffix(match[1], ":") || strings.HasPrefix(word, "-") {
			label = word
		}
	}
	return name
}

var (
	wordAndSign   = regexp.MustCompile(`([\w./:@-]+)(["']?\s*[=:])?`)
	imageName     = regexp.MustCompile(`^([a-zA-Z0-9][a-zA-Z0-9.-]*(:\d+)?/)?[a-z0-9][a-z0-9._-]*(/[a-z0-9][a-z0-9._-]*)*$`)
	namesRegistry = regexp.MustCompile(`(?i)registry|repo|hub|image`)
)

// looksLikeImage asks for more evidence the shorter a name is, since any word could be an image on Docker Hub.
func looksLikeImage(label string, ref image.Reference) bool {
	host, _, hasPath := strings.Cut(ref.Name, "/")
	label = strings.ToLower(label)
	// A tag of digits alone may as well be a port.
	versioned := strings.Contains(ref.Digest, ":") || strings.Trim(ref.Tag, "0123456789") != ""
	likely := hasPath && (image.IsHost(host) || versioned) ||
		strings.Contains(label, "image") && (hasPath || ref.Tag != "" || versioned) ||
		strings.HasSuffix(label, "image") && ref.Name != "true" && ref.Name != "false"
	return likely && imageName.MatchString(ref.Name)
}
