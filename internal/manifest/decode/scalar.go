package decode

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	yaml "go.yaml.in/yaml/v3"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

const quotedStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle

// scalar gives n the type that kubectl would, and a spelling on which JSON,
// HCL and both versions of YAML agree.
func (s *settler) scalar(n *tree.Node) *Error {
	if s.lossy && strings.ContainsRune(n.Value, utf8.RuneError) {
		return errorAt(n.Line, "a value is not valid UTF-8, so its encoding is unknown; save the file as UTF-8")
	}
	tagged := n.Style&yaml.TaggedStyle != 0
	switch {
	case tagged && n.Tag == "!!binary":
		data, err := base64.StdEncoding.DecodeString(n.Value)
		if err != nil {
			return errorAt(n.Line, "a !!binary value is not valid base64")
		}
		n.Tag, n.Value, n.Style = tree.TagString, string([]rune(string(data))), 0
		return nil
	case tagged && n.Tag != tree.TagBool && n.Tag != tree.TagInt && n.Tag != tree.TagFloat && n.Tag != tree.TagNull,
		!tagged && n.Style&quotedStyles != 0,
		!tagged && s.decoder.KeepStrings && n.Tag == tree.TagString:
		n.Tag = tree.TagString
		return nil
	}
	tag, value := resolve(n.Value)
	switch {
	case tag == tree.TagFloat && value == "":
		return errorAt(n.Line, "infinity and NaN have no form in JSON; quote the value if it is text")
	case tagged && tag != n.Tag && (tag != tree.TagInt || n.Tag != tree.TagFloat):
		return errorAt(n.Line, "the value is not a valid %s", n.Tag)
	}
	n.Tag, n.Value, n.Style = tag, value, 0
	return nil
}

// key settles a key, and spells it as the string that kubectl makes of it.
func (s *settler) key(path tree.Path, n *tree.Node) *Error {
	written := n.Value
	if err := s.node(path, n); err != nil {
		return err
	}
	switch {
	case !tree.IsScalar(n):
		return errorAt(n.Line, "a key is a map or a list; quote text that starts with { or [")
	case tree.IsNull(n):
		return errorAt(n.Line, "a key is null or empty; quote it if it is text")
	case tree.IsNumber(n):
		if _, whole := integer(written); !whole {
			f, _ := strconv.ParseFloat(n.Value, 64)
			n.Value = strconv.FormatFloat(f, 'g', -1, 32)
		}
	}
	n.Tag = tree.TagString
	return nil
}

// resolve types a plain scalar by the YAML 1.1 rules that kubectl follows. A
// float that JSON cannot hold has an empty value.
func resolve(text string) (tag, value string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return tree.TagNull, "null"
	case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return tree.TagBool, "true"
	case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return tree.TagBool, "false"
	case ".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF":
		return tree.TagFloat, ""
	}
	digits := text
	switch c := text[0]; {
	case c == '+' || c == '-' || c >= '0' && c <= '9':
		if decimal, whole := integer(text); whole {
			return tree.TagInt, decimal
		}
		if digits = strings.ReplaceAll(text, "_", ""); strings.Trim(digits, "+-.eE0123456789") != "" {
			return tree.TagString, text
		}
	case c != '.':
		return tree.TagString, text
	}
	f, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return tree.TagString, text
	}
	return spellFloat(f, text)
}

func integer(text string) (decimal string, ok bool) {
	digits := strings.ReplaceAll(text, "_", "")
	if i, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return strconv.FormatInt(i, 10), true
	}
	u, err := strconv.ParseUint(digits, 0, 64)
	return strconv.FormatUint(u, 10), err == nil
}

func spellFloat(f float64, written string) (tag, value string) {
	plain := strconv.FormatFloat(f, 'f', -1, 64)
	switch size := math.Abs(f); {
	case f == 0:
		return tree.TagInt, "0"
	case f == math.Trunc(f) && size < 1<<63:
		return tree.TagInt, plain // kubectl's JSON has no fraction here either
	case size >= 1<<63 || size < 1e-6:
		// YAML 1.1 takes an exponent for a number only after a decimal point.
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
		if !strings.Contains(mantissa, ".") {
			mantissa += ".0"
		}
		return tree.TagFloat, mantissa + "e" + exponent
	case strings.TrimRight(written, "0") == plain:
		return tree.TagFloat, written // so that a version such as 1.30 can still be read as text
	}
	return tree.TagFloat, plain
}
