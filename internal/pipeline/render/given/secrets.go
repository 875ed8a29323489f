package given

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// In returns the values that a Secret spells out, apart from ordinary ones and those that repeat the chart's defaults.
// It asks for those only once it has found a value.
func (v Values) In(secret *tree.Node, defaults func() []*tree.Node) (found []facts.Exposure) {
	entries := entriesOf(secret)
	for _, l := range v.leaves {
		exposure, parts, isOrdinary := facts.Exposure{Secret: object.Identify(secret), Key: l.key, SetKey: l.setKey}, l.withoutHiddenLines().parts(), l.isOrdinary()
		for _, e := range entries {
			// The Secret's key counts over the value's.
			isCredential := secretName.MatchString(e.path.Last()) && e.readings[0] == singleSpaced(l.text)
			if isCredential || !isOrdinary && slices.ContainsFunc(parts, func(part string) bool {
				return (e.written == part || isAmong(e.readings, part)) && (l.soundsSecret() || !v.isPublic(part))
			}) {
				exposure.Paths = append(exposure.Paths, e.path.String())
			}
		}
		if len(exposure.Paths) > 0 && !slices.ContainsFunc(defaults(), l.repeats) {
			found = append(found, exposure)
		}
	}
	return found
}

func (l leaf) repeats(defaults *tree.Node) bool {
	return slices.ContainsFunc(leavesOf(defaults, tree.NewPath(), leaf{}), func(own leaf) bool { return own.key == l.key && own.text == l.text })
}

// spellsCredential matches a credential that is written out, in a URL or after its name.
var spellsCredential = regexp.MustCompile(`(?i)://[^/:@]*:[^/@\x00\x01]+@|(password|passwd|pwd|secret|token|key)["']?\s*[:=]\s*["']?[^\s"'\x00\x01]`)

// withoutHiddenLines drops the lines whose secret the user has made a sensitive variable, as in a database's URL.
func (l leaf) withoutHiddenLines() leaf {
	lines := strings.Split(l.text, "\n")
	for i, line := range lines {
		if strings.Contains(line, SensitiveVariable) && !spellsCredential.MatchString(line) {
			lines[i] = SensitiveVariable
		}
	}
	l.text = strings.Join(lines, "\n")
	return l
}

// entry is one of a Secret's values, or an expression for all of them.
type entry struct {
	path    tree.Path
	written string
	// readings starts with the value that a pod would see.
	readings []string
}

func entriesOf(secret *tree.Node) (entries []entry) {
	for _, field := range []string{"data", "stringData"} {
		add := func(path tree.Path, n *tree.Node) {
			e := entry{path, n.Value, readings(n.Value, 0)}
			if tree.IsUnknown(n) { // whose literal parts are quoted once more
				e.readings = append(e.readings, readings(unescaped.Replace(n.Value), 0)...)
			} else if decoded, err := base64.StdEncoding.DecodeString(n.Value); err == nil && field == "data" {
				e.readings = readings(string(decoded), 1)
			}
			entries = append(entries, e)
		}
		data := tree.Get(secret, field)
		if tree.IsUnknown(data) {
			add(tree.NewPath(field), data)
		}
		for key, value := range tree.Fields(data) {
			add(tree.NewPath(field, key), value)
		}
	}
	return entries
}

var unescaped = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t", "$${", "${", "%%{", "%{")
