package address

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	mask = "REDACTED"
	// Shorter values would match ordinary words and numbers in a message.
	minSecretBytes = 6
)

var (
	urlInText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[A-Za-z][A-Za-z0-9+]*://[^\s"']+`)
	})
	// net/http quotes a bad redirect, which may be relative or hold spaces.
	quotedText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)
	})
)

// Hide masks whatever might be a credential in text that cannot be parsed as an address.
func Hide(raw string) string {
	location, query, hasQuery := strings.Cut(raw, "?")
	scheme, rest := "", location
	if i := strings.Index(location, "://"); i >= 0 && !strings.Contains(location[:i], "@") {
		scheme, rest = location[:i+3], location[i+3:]
	}
	if strings.Contains(query, "@") && strings.Contains(rest, ":") {
		return scheme + mask // The question mark may be inside a password.
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 && (scheme != "" || hasPassword(rest)) {
		rest = mask + rest[at:]
	}
	if hasQuery {
		rest += "?" + parseQuery(query).hidden().String()
	}
	return scheme + rest
}

func (q Query) hidden() Query {
	shown := make(Query, len(q))
	for i, parameter := range q {
		switch name, value, _ := strings.Cut(parameter, "="); {
		case isShown(name, value):
			shown[i] = parameter
		case strings.Trim(value, "=") == "":
			shown[i] = mask // A bare token, perhaps with base64 padding.
		default:
			shown[i] = name + "=" + mask
		}
	}
	return shown
}

// Redact removes the address's credentials, and those of any other URL, from a
// message that a library, a program or a server wrote.
func (a Address) Redact(message string) string {
	message = quotedText().ReplaceAllStringFunc(message, func(found string) string {
		return `"` + Hide(found[1:len(found)-1]) + `"`
	})
	message = urlInText().ReplaceAllStringFunc(message, func(found string) string {
		trimmed := strings.TrimRight(found, ":,.)")
		return Hide(trimmed) + found[len(trimmed):]
	})
	password, _ := a.URL.User.Password()
	secrets := []string{password}
	if a.URL.Scheme != "ssh" {
		secrets = append(secrets, a.URL.User.Username())
	}
	for _, parameter := range a.Query {
		if name, value, _ := strings.Cut(parameter, "="); !isShown(name, value) {
			value = cmp.Or(value, name)
			secrets = append(secrets, value, unescape(value), url.QueryEscape(unescape(value)))
		}
	}
	// Longest first, in case one secret holds another.
	slices.SortFunc(secrets, func(x, y string) int { return len(y) - len(x) })
	for _, secret := range secrets {
		if len(secret) >= minSecretBytes {
			message = strings.ReplaceAll(message, secret, mask)
		}
	}
	return message
}

// Redacted answers errors.Is for its cause, but has no Unwrap, since the cause's text may hold secrets.
type Redacted struct {
	Message string
	Cause   error
}

func (e Redacted) Error() string { return e.Message }

// Is implements the matching of [errors.Is].
func (e Redacted) Is(target error) bool { return errors.Is(e.Cause, target) }
