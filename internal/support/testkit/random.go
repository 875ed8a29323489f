package testkit

import (
	"math/rand/v2"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Awkward lists texts that YAML or HCL could take for something else.
var Awkward = []string{
	"", " ", "a", "word", "\n", "\n\n", "\t", "\r", "  ", "\x00", "\x1b", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "é", "世", "🙂",
	"${", "%{", "$", "%", "$${", "%%{", "{", "}", "~}", "[", "]", "EOT", "EOT\n", "for", "if", "\"", "'", "\\", "\\n",
	"#", " #", ": ", ":", "-", "- ", "---", "...", "?", ",", "*", "&", "!", "|", ">", "@", "`", "=", "<<", "~",
	"null", "true", "yes", "No", "on", "y", "n", "0", "1", "007", "0x1F", "0o7", "1e3", "1_0", ".", ".5", "1.0", "1:30", ".inf", "2001-01-01",
}

// RandomText joins a few awkward texts.
func RandomText(r *rand.Rand) string {
	var b strings.Builder
	for range 1 + r.IntN(5) {
		b.WriteString(Awkward[r.IntN(len(Awkward))])
	}
	if r.IntN(4) == 0 {
		b.WriteByte('\n')
	}
	return b.String()
}

// RandomMap returns a settled map of awkward keys and values, in every style.
func RandomMap(r *rand.Rand, depth int) *tree.Node {
	m := tree.Map()
	for range 1 + r.IntN(4) {
		tree.Set(m, RandomText(r), randomValue(r, depth))
	}
	return m
}

func randomValue(r *rand.Rand, depth int) *tree.Node {
	literals := []string{"null", "true", "0", "-1", "0.1", "-2.5e-9", "1e30", "9007199254740993", "{}", "[]"}
	var n *tree.Node
	switch choice := r.IntN(6); {
	case choice == 0 && depth > 0:
		n = RandomMap(r, depth-1)
	case choice == 1 && depth > 0:
		n = tree.List(randomValue(r, depth-1), randomValue(r, depth-1))
	case choice == 2:
		n, _ = decode.JSON(literals[r.IntN(len(literals))])
	default:
		n = tree.String(RandomText(r))
	}
	n.Style = []yaml.Style{0, 0, yaml.FlowStyle, yaml.SingleQuotedStyle, yaml.FoldedStyle}[r.IntN(5)]
	return n
}
