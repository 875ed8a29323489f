// Package image reads the names of container images. It checks no syntax,
// since any part of a name may stand for a value that is not known yet.
package image

import "strings"

// Hub is the registry of an image that names none.
const Hub = "docker.io"

// Reference is NAME[:TAG][@DIGEST].
type Reference struct {
	Name, Tag, Digest string
}

// Parse splits a reference. A colon before the last slash belongs to a port.
func Parse(text string) Reference {
	var r Reference
	r.Name, r.Digest, _ = strings.Cut(text, "@")
	if colon := strings.LastIndexByte(r.Name, ':'); colon > strings.LastIndexByte(r.Name, '/') {
		r.Name, r.Tag = r.Name[:colon], r.Name[colon+1:]
	}
	return r
}

func (r Reference) String() string {
	text := r.Name
	if r.Tag != "" {
		text += ":" + r.Tag
	}
	if r.Digest != "" {
		text += "@" + r.Digest
	}
	return text
}

// IsHost reports whether the first part of a name is a registry. As for Docker, a capital letter
// makes it one, which also keeps a placeholder from being taken for a name on Docker Hub.
func IsHost(part string) bool {
	return strings.ContainsAny(part, ".:") || part == "localhost" || part != strings.ToLower(part)
}

// FullPrefix spells the start of a name with its registry, and with one name for Docker Hub.
func FullPrefix(prefix string) string {
	prefix = strings.TrimRight(prefix, "/")
	switch host, _, _ := strings.Cut(prefix, "/"); {
	case host == "index.docker.io" || host == "registry-1.docker.io":
		return Hub + prefix[len(host):]
	case IsHost(host):
		return prefix
	}
	return Hub + "/" + prefix
}

// FullName spells a whole name as a container runtime resolves it: nginx is docker.io/library/nginx.
func FullName(name string) string {
	if !strings.Contains(name, "/") && name == strings.ToLower(name) {
		name = Hub + "/" + name // a name of one part is no host, even with a dot
	}
	name = FullPrefix(name)
	if path, onHub := strings.CutPrefix(name, Hub+"/"); onHub && !strings.Contains(path, "/") {
		return Hub + "/library/" + path
	}
	return name
}
