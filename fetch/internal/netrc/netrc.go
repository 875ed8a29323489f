// Package netrc reads a netrc file as curl does. The Go parsers fail on quoted
// values and unknown keywords, so that one entry would break every download.
package netrc

import (
	"slices"
	"strings"
)

// Entry is one host's login. The default entry has no Machine.
type Entry struct {
	Machine, Login, Password string
}

// File holds the entries in their order.
type File []Entry

// Parse never fails: it passes over what it does not understand.
func Parse(text string) File {
	var entries File
	var keyword string
	var inMacro bool
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if line = strings.TrimSpace(line); inMacro {
			inMacro = line != ""
			continue
		}
		for line != "" && !inMacro && (line[0] != '#' || keyword != "") {
			var word string
			word, line = cutWord(line)
			if keyword != "" {
				entries, keyword = entries.with(keyword, word), ""
				continue
			}
			switch word = strings.ToLower(word); word {
			case "machine", "login", "password", "account":
				keyword = word
			case "default":
				entries = append(entries, Entry{})
			case "macdef":
				inMacro = true
			}
		}
	}
	return entries
}

func (f File) with(keyword, value string) File {
	switch {
	case keyword == "machine" && value == "":
		return append(f, Entry{Machine: " "}) // It fits no host, and is not the default.
	case keyword == "machine":
		return append(f, Entry{Machine: value})
	case len(f) == 0:
	case keyword == "login":
		f[len(f)-1].Login = value
	case keyword == "password":
		f[len(f)-1].Password = value
	}
	return f
}

func cutWord(line string) (word, rest string) {
	if line[0] != '"' {
		end := strings.IndexAny(line+" ", " \t")
		return line[:end], strings.TrimLeft(line[end:], " \t")
	}
	var text strings.Builder
	for i := 1; i < len(line); i++ {
		c := line[i]
		if c == '"' {
			return text.String(), strings.TrimLeft(line[i+1:], " \t")
		}
		if c == '\\' && i+1 < len(line) {
			i++
			if c = line[i]; strings.IndexByte("nrt", c) >= 0 {
				c = "\n\r\t"[strings.IndexByte("nrt", c)]
			}
		}
		text.WriteByte(c)
	}
	return text.String(), ""
}

// Find returns the first entry for a machine, or for "" the default. A login other than "" must match too.
func (f File) Find(machine, login string) (Entry, bool) {
	i := slices.IndexFunc(f, func(e Entry) bool {
		return strings.EqualFold(e.Machine, machine) && e.Login+e.Password != "" && (login == "" || e.Login == login)
	})
	if i < 0 {
		return Entry{}, false
	}
	return f[i], true
}

// WithoutDefault returns the text of a file that has only the entries which name a machine.
func (f File) WithoutDefault() string {
	var text strings.Builder
	for _, e := range f {
		if e.Machine == "" {
			continue
		}
		for _, pair := range [][2]string{{"machine", e.Machine}, {"login", e.Login}, {"password", e.Password}} {
			if pair[1] != "" {
				text.WriteString(pair[0] + " " + quote(pair[1]) + "\n")
			}
		}
	}
	return text.String()
}

// quote leaves plain values bare, since curl before 7.84 knows no quotes.
func quote(value string) string {
	if !strings.ContainsAny(value, " \t\r\n") && value[0] != '"' && value[0] != '#' {
		return value
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(value) + `"`
}
