package render

import "strings"

// The functions that an instrumented template calls.
const (
	templateFunction = "vendorizeTemplate"
	enterFunction    = "vendorizeEnter"
)

// instrument returns a template that writes the same and has the same lines, but passes each text that it gives to tpl through templateFunction.
func instrument(text string) string {
	var b strings.Builder
	for {
		start := strings.Index(text, "{{")
		if start < 0 {
			return b.String() + text
		}
		end := actionEnd(text, start)
		action := text[start:end]
		if !strings.HasPrefix(strings.TrimLeft(action[2:], "-"+space), "/*") {
			action = instrumentCalls(action)
		}
		b.WriteString(text[:start] + action)
		text = text[end:]
	}
}

const space = " \t\r\n"

// actionEnd returns the offset after the action that starts at one, or the end of a text that is cut short.
func actionEnd(text string, start int) int {
	i := start + 2
	if strings.HasPrefix(strings.TrimLeft(text[i:], "-"+space), "/*") {
		i += max(0, strings.Index(text[i:], "*/"))
	}
	for ; i < len(text); i = tokenEnd(text, i) {
		if strings.HasPrefix(text[i:], "}}") {
			return i + 2
		}
	}
	return len(text)
}

// tokenEnd steps over one character, or over a whole quoted text.
func tokenEnd(text string, i int) int {
	quote := text[i]
	if quote != '"' && quote != '\'' && quote != '`' {
		return i + 1
	}
	for i++; i < len(text) && text[i] != quote; i++ {
		if text[i] == '\\' && quote != '`' {
			i++
		}
	}
	return min(i+1, len(text))
}

// instrumentCalls wraps the first argument of each tpl in an action.
func instrumentCalls(action string) string {
	for i := 1; i < len(action); i = tokenEnd(action, i) {
		rest, isCall := strings.CutPrefix(action[i:], "tpl")
		if !isCall || !strings.ContainsRune("{(|="+space, rune(action[i-1])) || strings.TrimLeft(rest, space) == rest {
			continue
		}
		start := len(action) - len(strings.TrimLeft(rest, space))
		end, depth := start, 0
		for ; end < len(action) && (depth > 0 || !strings.ContainsRune(")|}"+space, rune(action[end]))); end = tokenEnd(action, end) {
			depth += map[byte]int{'(': 1, ')': -1}[action[end]]
		}
		action = action[:start] + "(" + templateFunction + " " + action[start:end] + ")" + action[end:]
	}
	return action
}
