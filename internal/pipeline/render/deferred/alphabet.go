package deferred

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// signsOf returns the characters besides letters and digits that a value can have, if those are known. None of them needs quoting.
func (t *Table) signsOf(s *symbol) (signs string, known bool) {
	switch op := s.operation; {
	case s.attribute == hashAttribute, s.attribute == saltedAttribute:
		return "$./", true
	case s.recipe != nil:
		signs, known = map[string]string{"random_password": "", "random_uuid": "-", "random_bytes": base64Signs}[s.recipe.resourceType]
		return signs, known && !tree.IsTrue(tree.Get(s.recipe.arguments, "special"))
	case op == nil:
		return "", false
	case op.hashes:
		return "", true
	case op.function == "b64enc":
		return base64Signs, true
	case slices.Contains([]string{"lower", "upper", "nospace", "trunc", "substr"}, op.function) && t.only(s.operand) != nil:
		return t.signsOf(t.only(s.operand))
	}
	return "", false
}

const base64Signs = "+/="

// isDigits reports whether a text is a password that has no letters.
func (t *Table) isDigits(text string) bool {
	s := t.only(text)
	return s != nil && s.recipe != nil && s.attribute != hashAttribute && tree.IsFalse(tree.Get(s.recipe.arguments, "lower"))
}

// cannotHold reports whether none of a text's markers can stand for any of the characters of another text.
func (t *Table) cannotHold(text, sought string) bool {
	return sought != "" && !strings.ContainsFunc(sought, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) &&
		!slices.ContainsFunc(t.split(text), func(p piece) bool {
			if p.symbol == nil {
				return false
			}
			signs, known := t.signsOf(p.symbol)
			return !known || strings.ContainsAny(sought, signs)
		})
}
