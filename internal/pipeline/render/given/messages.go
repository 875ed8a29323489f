package given

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vendorize/vendorize/internal/support/parallel"
)

var (
	word = regexp.MustCompile(`[\pL\pN]+`)
	// place matches where Helm says that it was, which a value such as the chart's name must not make unreadable.
	place = regexp.MustCompile(`[\w./-]+/templates/[\w./-]+(:\d+){1,2}`)
	// engineWords are those of Go's and Helm's own messages.
	engineWords = strings.Fields(`a arg args argument at bad bool calling can cannot character command defined during end error evaluate evaluating
		executing execution expected field float64 for found function gotpl got has in include index int int64 interface invalid is iterate key map missing
		name nil no not number of operand out over parse parsing pointer range slice string syntax t template the to tpl type unclosed undefined
		unexpected value values var variable want wrong`)
)

// Hide returns a message with the key of each value in place of the value, and of any word of it.
// What the chart's own files say stays, unless a key calls it a secret.
func (v Values) Hide(message string) string {
	owners := make([]*leaf, len(message))
	claim := func(start, end int, l *leaf) {
		for i := start; i < end; i++ {
			owners[i] = l
		}
	}
	v.findWords(message, claim)
	runs := base64Run.FindAllStringIndex(message, -1)
	decoded := parallel.Map(runs, func(run []int) []string { return readings(message[run[0]:run[1]], 0)[1:] })
	for i := range v.leaves {
		l := &v.leaves[i]
		for _, part := range l.parts() {
			if !l.soundsSecret() && (l.isNumber && len(part) < telling || isOfEngine(part) || v.isPublic(part)) {
				continue
			}
			sought := spellings(part)
			for _, spelling := range sought {
				for _, start := range occurrences(message, spelling) {
					claim(start, start+len(spelling), l)
				}
			}
			for i, run := range runs {
				if isAmong(decoded[i], sought) {
					claim(run[0], run[1], l)
				}
			}
		}
	}
	for _, span := range place.FindAllStringIndex(message, -1) {
		claim(span[0], span[1], nil)
	}
	var hidden strings.Builder
	for i, owner := range owners {
		if owner == nil {
			hidden.WriteByte(message[i])
		} else if i == 0 || owners[i-1] != owner {
			hidden.WriteString("[your value " + owner.key + "]")
		}
	}
	return hidden.String()
}

func isOfEngine(text string) bool {
	words := word.FindAllString(text, -1)
	return len(words) > 0 && !slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(engineWords, w) })
}

// findWords claims the pieces of values, as a parser quotes them or as a template has cut or capitalized them.
func (v Values) findWords(message string, claim func(start, end int, l *leaf)) {
	public := sync.OnceValue(func() []byte { return bytes.ToLower(bytes.Join(v.public, []byte("\n"))) })
	owners := map[string]*leaf{}
	for _, span := range word.FindAllStringIndex(message, -1) {
		piece := strings.ToLower(message[span[0]:span[1]])
		owner, known := owners[piece]
		if !known && len(piece) >= telling && !slices.Contains(engineWords, piece) {
			i := slices.IndexFunc(v.leaves, func(l leaf) bool { return strings.Contains(strings.ToLower(l.text), piece) })
			if i >= 0 && !bytes.Contains(public(), []byte(piece)) {
				owner = &v.leaves[i]
			}
		}
		owners[piece] = owner
		claim(span[0], span[1], owner)
	}
}
