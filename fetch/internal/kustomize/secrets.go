package kustomize

import (
	"cmp"
	"encoding/base64"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

const (
	mask = "REDACTED"
	// A shorter value is masked only as a whole word, since it may be part of any other.
	minEmbeddedBytes = 6
)

type rewrite struct {
	pattern *regexp.Regexp
	with    string
}

// quotations are the places where kustomize and the parsers under it quote their input, in the order in which to mend them.
var quotations = sync.OnceValue(func() (rewrites []rewrite) {
	const quoted = `"(?:[^"\\]|\\.)*"`
	for _, r := range [][2]string{
		{"errors:\n +line", "errors: line"},
		{" with config: `\n.*?\n`: ", ": "},
		{` &\{0x[0-9a-f]+ <nil>\}`, ""},
		{`patch: ` + quoted, "patch: " + mask},
		{`literal sources .*: invalid literal source .*, expected key=value`, "a generator has an invalid literal source, expected key=value"},
		{`line \[[\d ]*\] has invalid utf8 bytes.*`, "a line has invalid utf8 bytes"},
		{"(cannot (?:unmarshal|decode) !!\\w+ )`.*?`( into| as)", "${1}" + mask + "${2}"},
		{`unknown anchor '[^']*'`, "unknown anchor " + mask},
		{`(invalid map key:|node contents:|patch and path (?:in|can't be set at the same time)|out of bounds for value|must specify a target for patch)\s.*`, "${1} " + mask},
		{`Transformer: decoding .*: ((?:json:|invalid character|unexpected end))`, "Transformer: decoding the patch: ${1}"},
		{`unsupported type: map\[interface \{\}\]interface \{\}`, "unsupported type: a map with a key that is not text"},
		{`map\[string\]interface \{\}(?:\(nil\)|\{.*\}): (json|yaml): `, "${1}: "},
	} {
		rewrites = append(rewrites, rewrite{regexp.MustCompile("(?s)" + r[0]), r[1]})
	}
	return rewrites
})

// dump matches the start of a whole object or structure, as Go or JSON prints it.
var dump = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`map\[|&?\{[{"&]|\[\{|\n\s*(?:- )?[\w"-]+:(?:\s|$)`)
})

// withoutSecrets takes quoted input out of a message, and then any secret value that the build has read.
func (s *scanner) withoutSecrets(message string) string {
	for _, r := range quotations() {
		message = r.pattern.ReplaceAllString(message, r.with)
	}
	if at := dump().FindStringIndex(message); at != nil {
		// The cause comes last, after the dump.
		rest, cause := message[at[0]:], ""
		if end := strings.LastIndexAny(rest, "}]"); end >= 0 && strings.HasPrefix(rest[end+1:], ": ") && !strings.Contains(rest[end:], "\n") {
			cause = rest[end+1:]
		}
		message = strings.TrimRight(message[:at[0]], " ") + " " + mask + cause
	}
	found := secrets{}
	for _, text := range s.inline {
		found.add(text)
		found.add(path.Clean(text)) // What does not parse is tried as a file's name.
	}
	for name, data := range s.files.served {
		if s.secretFiles[name] {
			found.addLines(string(data))
		} else {
			found.search(data)
		}
	}
	// Longest first, in case one holds another.
	for _, value := range slices.SortedFunc(maps.Keys(found), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		if len(value) >= minEmbeddedBytes {
			message = strings.ReplaceAll(message, value, mask)
		} else if strings.Contains(message, value) {
			word := regexp.MustCompile(`(^|[^\w./-])` + regexp.QuoteMeta(strings.ToValidUTF8(value, "")) + `($|[^\w./-])`)
			message = word.ReplaceAllString(message, "${1}"+mask+"${2}")
		}
	}
	return message
}

// secrets is a set of values, in each spelling that a message may have.
type secrets map[string]bool

func (s secrets) add(value string) {
	if value = strings.TrimSpace(value); value != "" {
		quoted := strconv.Quote(value)
		s[value], s[quoted[1:len(quoted)-1]], s[base64.StdEncoding.EncodeToString([]byte(value))] = true, true, true
	}
}

// addLines takes each line, and what follows its equals sign.
func (s secrets) addLines(text string) {
	for line := range strings.Lines(text) {
		_, value, _ := strings.Cut(line, "=")
		s.add(line)
		s.add(strings.Trim(value, "=\"'\r\n"))
	}
}

func (s secrets) addAll(node *yaml.Node) {
	if node == nil {
		return
	}
	if node.Alias != nil {
		s.add(node.Alias.Value)
	} else if node.Kind == yaml.ScalarNode {
		s.addLines(node.Value)
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			s.addAll(child)
		}
	}
}

func (s secrets) search(data []byte) {
	for _, document := range documents(data) {
		s.searchNode(document)
	}
}

func (s secrets) searchNode(node *yaml.Node) {
	if kind := field(node, "kind"); kind != nil && strings.HasPrefix(kind.Value, "Secret") {
		s.addAll(field(node, "data"))
		s.addAll(field(node, "literals"))
	}
	s.addAll(field(node, "stringData"))
	if generators := field(node, "secretGenerator"); generators != nil {
		for _, generator := range generators.Content {
			s.addAll(field(generator, "literals"))
		}
	}
	if field(node, "op") != nil {
		s.addAll(field(node, "value"))
	}
	// A patch or a plugin's settings may be YAML within a text.
	if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, ":") && strings.ContainsAny(node.Value, "\n{") {
		for _, document := range documents([]byte(node.Value)) {
			if len(document.Content) > 0 && document.Content[0].Kind != yaml.ScalarNode {
				s.searchNode(document)
			}
		}
	}
	for _, child := range node.Content {
		s.searchNode(child)
	}
}
