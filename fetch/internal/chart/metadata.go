// Package chart reads a Helm chart as one flat list of files, and says which dependencies it lacks.
package chart

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

// FileName is the file that makes a folder a chart.
const FileName = "Chart.yaml"

// Files are a chart's files, named by their paths within it.
type Files []filetree.Content

// Metadata is the part of Chart.yaml that fetching needs.
type Metadata struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Present reports whether a resolved folder is a chart. A Chart.yaml with a kind is a manifest that happens to have the name.
func Present(t filetree.Tree, folder string) bool {
	// The listing decides, so that chart.yaml is no chart where the file system ignores case.
	if names, _ := t.List(folder); !slices.Contains(names, FileName) {
		return false
	}
	resolved, kind, err := t.Resolve(path.Join(folder, FileName))
	if err != nil || kind != filetree.File {
		return false
	}
	var object struct{ Kind, Name string }
	data, _ := t.Read(resolved) // Reading the chart reports what is wrong with the file.
	_ = yaml.Unmarshal(data, &object)
	return object.Kind == "" || object.Name != ""
}

// Packaged returns the top folder of an archive that holds a chart and nothing else, as `helm package` writes it.
func Packaged(t filetree.Tree) (folder string, ok bool) {
	names, _ := t.List(".")
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.HasPrefix(name, ".") })
	if len(names) != 1 || !Present(t, names[0]) {
		return "", false
	}
	return names[0], true
}

// Metadata reads Chart.yaml.
func (f Files) Metadata() (Metadata, error) {
	var m Metadata
	data, found := f.find(FileName)
	if !found {
		return m, errors.New("the chart's .helmignore leaves out its Chart.yaml")
	}
	if err := yaml.Unmarshal(data, &m); err != nil {
		return m, fmt.Errorf("%s: %w", FileName, err)
	}
	if m.Name == "" || m.Version == "" {
		return m, errors.New("a chart's Chart.yaml needs a name and a version")
	}
	return m, nil
}

// with adds a subchart below parent, in a folder that is named after it if that name is free.
func (f Files) with(parent, name string, subchart Files) Files {
	folder := f.FreeFolder(parent, name)
	for _, file := range subchart {
		f = append(f, filetree.Content{Name: folder + "/" + file.Name, Data: file.Data})
	}
	return f
}

// FreeFolder returns a folder below parent for a subchart of that name.
func (f Files) FreeFolder(parent, name string) string {
	// Helm passes over a folder that starts with a dot or an underscore, and may take one with an extension for a file.
	name = parent + "/" + cmp.Or(strings.NewReplacer(".", "-", "/", "-").Replace(strings.TrimLeft(name, "._")), "chart")
	taken := map[string]bool{}
	for _, file := range f {
		if rest, ok := strings.CutPrefix(file.Name, name); ok {
			suffix, _, _ := strings.Cut(rest, "/")
			taken[suffix] = true
		}
	}
	suffix := ""
	for n := 2; taken[suffix]; n++ {
		suffix = fmt.Sprintf("-%d", n)
	}
	return name + suffix
}

func (f Files) find(name string) (data []byte, found bool) {
	i := slices.IndexFunc(f, func(c filetree.Content) bool { return c.Name == name })
	if i < 0 {
		return nil, false
	}
	return f[i].Data, true
}

// withoutMark drops a byte order mark, as Helm does from each file of a chart.
func withoutMark(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")) }
