package emit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	yaml "go.yaml.in/yaml/v3"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// longestImplicitKey keeps a key under YAML's 1024 characters even if each is escaped.
const longestImplicitKey = 1024/6 - 1

// appendScalar writes a scalar on one line, in the vendor's quotes where they are exact.
func appendScalar(out []byte, n *tree.Node, inFlow bool) []byte {
	s := n.Value
	switch {
	case !tree.IsString(n):
		return append(out, s...)
	case n.Style&yaml.DoubleQuotedStyle != 0 || !allPrintable(s, ""):
	case n.Style&yaml.SingleQuotedStyle == 0 && fitsPlain(s, inFlow):
		return append(out, s...)
	case n.Style&yaml.SingleQuotedStyle != 0 || strings.ContainsAny(s, `"\`):
		return append(append(append(out, '\''), strings.ReplaceAll(s, "'", "''")...), '\'')
	}
	return append(tree.AppendEscaped(append(out, '"'), s), '"')
}

// allPrintable reports whether s needs no escapes, given the controls that may stand as they are.
func allPrintable(s, controls string) bool {
	for i := 0; i < len(s); i++ {
		if c := s[i]; c < ' ' || c >= 0x7f {
			r, size := utf8.DecodeRuneInString(s[i:])
			if !tree.IsPrintable(r) && !strings.ContainsRune(controls, r) {
				return false
			}
			i += size - 1
		}
	}
	return true
}

// fitsLiteral reports whether a block scalar reads back as s. Parsers disagree
// on a leading tab, and editors strip a last line that is only spaces.
func fitsLiteral(s string) bool {
	if !strings.Contains(s, "\n") {
		return false
	}
	text := strings.Trim(s, "\n")
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Trim(lastLine, " \t") != "" && text[0] != '\t' && allPrintable(s, "\n\t")
}

func fitsPlain(s string, inFlow bool) bool {
	if s == "" || s[len(s)-1] == ' ' || s[len(s)-1] == ':' || strings.IndexByte(" ?:,[]{}#&*!|>'\"%@`", s[0]) >= 0 {
		return false
	}
	// kubectl skips any kind of space when it looks for the { that starts JSON.
	if first, _ := utf8.DecodeRuneInString(s); unicode.IsSpace(first) {
		return false
	}
	if s == "-" || strings.HasPrefix(s, "- ") || strings.HasPrefix(s, "---") || strings.HasPrefix(s, "...") {
		return false
	}
	if strings.Contains(s, ": ") || strings.Contains(s, " #") || inFlow && strings.ContainsAny(s, ",[]{}:?") {
		return false
	}
	return !isKeyword(s) && !mayBeNumberOrTime(s)
}

// isKeyword reports whether either version of YAML gives the plain word a meaning.
func isKeyword(s string) bool {
	if len(s) > len("false") {
		return false
	}
	switch strings.ToLower(s) {
	case "~", "null", "true", "false", "y", "n", "yes", "no", "on", "off", "=", "<<", ".nan", ".inf", "+.inf", "-.inf":
		return true
	}
	return false
}

// mayBeNumberOrTime errs towards yes, except for what vendors commonly leave
// plain: quantities, durations, addresses and three-part versions.
func mayBeNumberOrTime(s string) bool {
	if strings.IndexByte("+-.0123456789", s[0]) < 0 {
		return false
	}
	const digits = "0123456789"
	if len(s) >= len("2001-1-1") && s[4] == '-' && strings.Trim(s[:4], digits) == "" {
		return true
	}
	bare := strings.ToLower(strings.ReplaceAll(strings.TrimLeft(s, "+-"), "_", ""))
	if strings.HasPrefix(bare, "0x") || strings.HasPrefix(bare, "0o") || strings.HasPrefix(bare, "0b") {
		return true
	}
	return strings.Trim(bare, digits+"+-.:e") == "" && strings.Count(bare, ".") < 2
}
