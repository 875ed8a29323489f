package defaults

import (
	"regexp"
	"strings"
	"sync"
)

// latestImage is the grammar of an image whose tag is latest, as is that of one with no tag and no digest.
// It is compiled late, since most images never need it.
var latestImage = sync.OnceValue(func() *regexp.Regexp {
	const (
		label   = `[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?`
		host    = `(?:` + label + `(?:\.` + label + `)*|\[[a-fA-F0-9:]+\])(?::[0-9]+)?`
		segment = `[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*`
		digest  = `@(?:sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128})`
	)
	return regexp.MustCompile(`^(?:` + host + `/)?` + segment + `(?:/` + segment + `)*(?::latest(?:` + digest + `)?)?$`)
})

// pullPolicy is Always for the tag latest. The server sees no tag in an image
// that it cannot parse, such as a vendor's placeholder or a bare image id.
func pullPolicy(image string) string {
	tagged := strings.LastIndexByte(image, ':') > strings.LastIndexByte(image, '/')
	isID := len(image) == 64 && strings.Trim(image, "0123456789abcdef") == ""
	if (!tagged || strings.Contains(image, ":latest")) && !isID && latestImage().MatchString(image) {
		return "Always"
	}
	return "IfNotPresent"
}
