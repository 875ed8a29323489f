package decode

import (
	"bytes"
	"cmp"
)

const (
	// DefaultMaxValues bounds the keys and values that one Decoder reads, each of which takes about 200 bytes of memory.
	DefaultMaxValues = 4 << 20
	// freeDepth is deeper than real schemas go. Below it a value counts once more for each level, since output indents it.
	freeDepth = 64
	// estimateFrom is the size from which parsing a text could itself use up the memory.
	estimateFrom = 1 << 20
)

// admit refuses values that would take the Decoder past its limit.
func (d *Decoder) admit(values int64, line int) *Error {
	if limit := cmp.Or(d.MaxValues, DefaultMaxValues); d.values.Load()+values > limit {
		return errorAt(line, "the input is over the limit of %d keys and values, in which one that is nested deeper than %d levels counts once for each further level; --max-size raises it", limit, freeDepth)
	}
	return nil
}

// estimateValues counts the marks that start a key or a value, without those in quotes and block scalars. Small texts count as none.
func estimateValues(data []byte) (values int64) {
	if len(data) < estimateFrom {
		return 0
	}
	var quote byte
	blockIndent := -1 // that of the line which began a block scalar
	for line := range bytes.Lines(data) {
		text := bytes.TrimLeft(line, " ")
		indent := len(line) - len(text)
		if text = bytes.TrimSpace(text); len(text) == 0 || blockIndent >= 0 && indent > blockIndent {
			continue
		}
		previous := byte(',')
		blockIndent = -1
		for i := 0; i < len(text); i++ {
			c, startsValue := text[i], bytes.IndexByte([]byte("[{,:-?"), previous) >= 0
			switch {
			case quote == '"' && c == '\\', quote == '\'' && bytes.HasPrefix(text[i:], []byte("''")):
				i++
			case quote != 0 && c == quote:
				quote = 0
			case quote != 0, c == ' ':
				continue
			case c == '#' && (i == 0 || text[i-1] == ' '):
				i = len(text)
			case startsValue && (c == '"' || c == '\''):
				quote, values = c, values+1
			case startsValue && (c == '|' || c == '>') && len(text)-i <= len("|2-"):
				blockIndent, i = indent, len(text)
			case startsValue && (previous != '-' || i > 1 && text[i-1] == ' '):
				values++
			}
			previous = c
		}
	}
	return values
}
