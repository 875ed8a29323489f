package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

const maxDependencies = 200

// Dependency is a chart that another one lists.
type Dependency struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	Repository string `json:"repository"`
}

// Alias returns the name under which Helm knows the repository, or "" if the chart gives its URL.
func (d Dependency) Alias() string {
	for _, prefix := range []string{"@", "alias:"} {
		if alias, ok := strings.CutPrefix(d.Repository, prefix); ok {
			return alias
		}
	}
	return ""
}

// Missing returns the dependencies that charts/ lacks, each once and at its locked version if there is one.
// Like Helm, it goes by name, and does not look at what the subcharts lack.
func (f Files) Missing() ([]Dependency, error) {
	listed, _, err := f.dependenciesIn(FileName, "requirements.yaml")
	if err != nil {
		return nil, err
	}
	locked, lockName, err := f.dependenciesIn("Chart.lock", "requirements.lock")
	if err != nil {
		return nil, err
	}
	var missing []Dependency
	present := f.subchartNames()
	for i, d := range listed {
		switch {
		case present[d.Name]:
			continue
		case d.Name == "":
			return nil, errors.New("one of the chart's dependencies has no name")
		case d.Repository == "":
			return nil, fmt.Errorf("the dependency %s is not in charts/, and names no repository", d.Name)
		case lockName != "":
			// Helm locks in order, which tells two ranges of one chart apart.
			candidates := slices.Concat(locked[min(i, len(locked)):], locked)
			at := slices.IndexFunc(candidates, d.isLockedAs)
			if at < 0 {
				return nil, fmt.Errorf("%s has no entry that fits the dependency %s; run `helm dependency update`, or delete that file", lockName, d.Name)
			}
			d = candidates[at]
		}
		if !slices.Contains(missing, d) {
			missing = append(missing, d)
		}
		if len(missing) > maxDependencies {
			return nil, fmt.Errorf("the chart needs to download more dependencies than the limit of %d", maxDependencies)
		}
	}
	return missing, nil
}

// isLockedAs allows for a lock that repeats the range, as Helm's does for a repository that it does not know.
func (d Dependency) isLockedAs(locked Dependency) bool {
	sameRepository := d.Alias() != "" || strings.TrimRight(d.Repository, "/") == strings.TrimRight(locked.Repository, "/")
	return d.Name == locked.Name && sameRepository && satisfies(locked.Version, d.Version)
}

// dependenciesIn returns the list in the last of the files that has one, and that file's name.
func (f Files) dependenciesIn(names ...string) (list []Dependency, from string, err error) {
	for _, name := range names {
		var file struct {
			Dependencies []Dependency `json:"dependencies"`
		}
		data, _ := f.find(name)
		if err := yaml.Unmarshal(data, &file); err != nil {
			return nil, "", fmt.Errorf("%s: %w", name, err)
		}
		if file.Dependencies != nil {
			list, from = file.Dependencies, name
		}
	}
	return list, from, nil
}

func (f Files) subchartNames() map[string]bool {
	names := map[string]bool{}
	for _, file := range f {
		if isSubchart, _ := path.Match("charts/[^._]*/"+FileName, file.Name); isSubchart {
			// Helm's loader reports a subchart that it cannot read.
			metadata, _ := Files{{Name: FileName, Data: file.Data}}.Metadata()
			names[cmp.Or(metadata.Name, path.Base(path.Dir(file.Name)))] = true
		}
	}
	return names
}

// AddNeighbours adds the missing file:// dependencies of the chart that was read from folder.
func (r *Reader) AddNeighbours(ctx context.Context, t filetree.Tree, folder string, f Files) (Files, error) {
	missing, err := f.Missing()
	if err != nil {
		return nil, err
	}
	added := map[Metadata]bool{}
	for _, d := range missing {
		if !strings.HasPrefix(d.Repository, "file://") {
			continue
		}
		subchart, metadata, err := r.neighbour(ctx, t, folder, d)
		if err != nil {
			return nil, fmt.Errorf("the dependency %s at %s: %w", d.Name, d.Repository, err)
		}
		if !added[metadata] {
			f, added[metadata] = f.with("charts", d.Name, subchart), true
		}
	}
	return f, nil
}

func (r *Reader) neighbour(ctx context.Context, t filetree.Tree, folder string, d Dependency) (Files, Metadata, error) {
	resolved, kind, err := locate(t, folder, strings.TrimPrefix(d.Repository, "file://"))
	switch {
	case err != nil:
		return nil, Metadata{}, err
	case kind == filetree.Submodule:
		return nil, Metadata{}, filetree.Unreadable(kind)
	case kind != filetree.Folder || !Present(t, resolved):
		return nil, Metadata{}, errors.New("it is not a folder with a Chart.yaml")
	}
	subchart, err := r.Folder(ctx, t, resolved)
	if err != nil {
		return nil, Metadata{}, err
	}
	metadata, err := subchart.Metadata()
	if err == nil && (metadata.Name != d.Name || !satisfies(metadata.Version, d.Version)) {
		err = fmt.Errorf("the folder holds %s %s, and the chart asks for %s %s", metadata.Name, metadata.Version, d.Name, d.Version)
	}
	return subchart, metadata, err
}

// locate lets only a chart on the disk name an absolute path.
func locate(t filetree.Tree, folder, name string) (string, filetree.Kind, error) {
	disk, isLocal := t.(filetree.Disk)
	switch {
	case isLocal && filepath.IsAbs(name):
		return disk.Locate(name)
	case path.IsAbs(name):
		return "", 0, filetree.ErrOutside
	}
	return t.Resolve(path.Join(folder, name))
}
