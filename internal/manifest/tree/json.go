package tree

import (
	"fmt"
	"unicode/utf8"
)

// JSON returns n as compact JSON, in key order and with numbers exact.
func JSON(n *Node) []byte { return AppendJSON(nil, n, -1) }

// AppendJSON appends n as JSON that is indented for the given depth, or compact if that is negative.
func AppendJSON(out []byte, n *Node, depth int) []byte {
	switch {
	case IsString(n):
		return appendJSONString(out, n.Value)
	case IsUnknown(n):
		return appendJSONString(out, "${"+n.Value+"}")
	case IsAbsent(n):
		return append(out, "null"...)
	case IsScalar(n):
		return append(out, n.Value...)
	}
	brackets, stride := "[]", 1
	if IsMap(n) {
		brackets, stride = "{}", 2
	}
	inner, colon := depth, ":"
	if depth >= 0 {
		inner, colon = depth+1, ": "
	}
	out = append(out, brackets[0])
	for i := 0; i < len(n.Content); i += stride {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendJSONLine(out, inner)
		if IsMap(n) {
			out = append(appendJSONString(out, n.Content[i].Value), colon...)
		}
		out = AppendJSON(out, n.Content[i+stride-1], inner)
	}
	if len(n.Content) > 0 {
		out = appendJSONLine(out, depth)
	}
	return append(out, brackets[1])
}

func appendJSONLine(out []byte, depth int) []byte {
	if depth < 0 {
		return out
	}
	return AppendSpaces(append(out, '\n'), 2*depth)
}

func appendJSONString(out []byte, s string) []byte {
	return append(AppendEscaped(append(out, '"'), s), '"')
}

// AppendEscaped appends s as the inside of a double-quoted string, with only
// the escapes that JSON, YAML and HCL share.
func AppendEscaped(out []byte, s string) []byte {
	start := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c < 0x7f && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if r < utf8.RuneSelf || !IsPrintable(r) {
			out = appendEscape(append(out, s[start:i]...), r)
			start = i + size
		}
		i += size
	}
	return append(out, s[start:]...)
}

func appendEscape(out []byte, r rune) []byte {
	switch r {
	case '"', '\\':
		return append(out, '\\', byte(r))
	case '\n':
		return append(out, `\n`...)
	case '\r':
		return append(out, `\r`...)
	case '\t':
		return append(out, `\t`...)
	}
	return fmt.Appendf(out, `\u%04x`, r)
}

// IsPrintable reports whether r stands for itself in every output format. It
// leaves out controls, what YAML 1.1 takes for a line break, and the BOM.
func IsPrintable(r rune) bool {
	switch r {
	case '\u2028', '\u2029', '\ufeff', '\ufffe', '\uffff':
		return false
	}
	return r >= ' ' && r < 0x7f || r >= 0xa0
}

// AppendSpaces appends n spaces.
func AppendSpaces(out []byte, n int) []byte {
	const spaces = "                                                                "
	for ; n > len(spaces); n -= len(spaces) {
		out = append(out, spaces...)
	}
	return append(out, spaces[:n]...)
}
