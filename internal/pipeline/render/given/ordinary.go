package given

import (
	"regexp"
	"slices"
	"strings"
)

var (
	secretName = regexp.MustCompile(`(?i)(pass(word|wd|phrase)?|pwd|secret|token|key|credential|pin|salt)s?$`)
	// secretReference matches a key whose value names a Secret.
	secretReference = regexp.MustCompile(`(?i)^existing\w*secret$|secretname$`)
	// secretTable matches a map whose keys are the user's own, and so say nothing about their values.
	secretTable = regexp.MustCompile(`(?i)(passwords?|tokens?|secrets?|keys|users|accounts)$`)
	lastWord    = regexp.MustCompile(`([A-Z]?[a-z]+|[A-Z]+)$`)
	// plainShape matches a name, a mail address, a host with a port, and a URL that has no room for a credential.
	plainShape = regexp.MustCompile(`^([\w.-]+@[\w-]+(\.[\w-]+)+|([a-z][a-z0-9+]*://)?[\w.-]+(:\d{1,5})?/?)$`)
)

// ordinaryWords end the keys whose values say who, where or how much, and prove nothing to anyone.
var ordinaryWords = strings.Fields(`user username login email name namespace host hosts hostname domain server address addr port url uri endpoint
	database db dbname schema region zone bucket registry repository image tag version type mode level provider protocol scheme driver class
	timeout interval ttl length size count replicas`)

func (l leaf) soundsSecret() bool {
	return secretName.MatchString(l.name) && !secretReference.MatchString(l.name)
}

// isOrdinary reports whether both the key and the shape of a value say that it is no secret.
func (l leaf) isOrdinary() bool {
	word := strings.ToLower(lastWord.FindString(l.name))
	switch {
	case l.soundsSecret():
		return false
	case len(l.text) < telling, l.text == "true", l.text == "false":
		return true
	case secretTable.MatchString(l.parent) && word != "name" && word != "username":
		return false
	}
	return (slices.Contains(ordinaryWords, word) || secretReference.MatchString(l.name)) && plainShape.MatchString(gap.ReplaceAllString(l.text, "0"))
}
