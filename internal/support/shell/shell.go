// Package shell writes commands for people to paste into a POSIX shell.
package shell

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns text that a shell reads as one word, whatever it holds. The text has no control character, run of
// spaces or backquote, so it stays the same when a message is put on one line or into Markdown.
func Quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-=./"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	quoted := []byte{'\''}
	for len(word) > 0 {
		r, size := utf8.DecodeRuneInString(word)
		switch {
		case r == '\'':
			quoted = append(quoted, `'\''`...)
		case strings.HasPrefix(word, "  "):
			quoted = append(quoted, ` ''`...)
		case r == '\n': // which $(...) would drop
			quoted = append(quoted, `'$'\n''`...)
		case r == '`' || r == utf8.RuneError || !unicode.IsPrint(r):
			size = 1 // the rest of its bytes are no valid character, and so come here too
			quoted = fmt.Appendf(quoted, `'"$(printf '\%03o')"'`, word[0])
		default:
			quoted = append(quoted, word[:size]...)
		}
		word = word[size:]
	}
	return string(quoted) + "'"
}

// Join returns the command line of the words.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}
