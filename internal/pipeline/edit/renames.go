package edit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/image"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// renames applies the entries of images as kustomize does: in order, each to the result of those before it.
type renames struct {
	entries []config.Image
	// byName lists the entries with plain names, so that an entry for each image is not quadratic.
	byName   map[string][]int
	patterns []namePattern
	used     []bool
}

type namePattern struct {
	entry int
	*regexp.Regexp
}

func newRenames(entries []config.Image) *renames {
	r := &renames{entries: entries, byName: map[string][]int{}, used: make([]bool, len(entries))}
	for i, entry := range entries {
		if !strings.ContainsAny(entry.Name, `\*+?()[]{}|^$`) {
			r.byName[entry.Name] = append(r.byName[entry.Name], i)
		} else if pattern, err := regexp.Compile("^(?:" + entry.Name + ")$"); err == nil {
			r.patterns = append(r.patterns, namePattern{i, pattern})
		}
	}
	return r
}

func (r *renames) apply(ref image.Reference) image.Reference {
	for i := r.next(ref, 0); i < len(r.entries); i = r.next(ref, i+1) {
		entry := r.entries[i]
		r.used[i], ref.Name = true, cmp.Or(entry.NewName, ref.Name)
		if entry.NewTag != "" || entry.Digest != "" {
			ref.Tag, ref.Digest = string(entry.NewTag), entry.Digest
		}
	}
	return ref
}

// next returns the first entry at or after from that matches, or the number of entries.
func (r *renames) next(ref image.Reference, from int) int {
	first := len(r.entries)
	spellings := []string{ref.Name, image.Reference{Name: ref.Name, Tag: ref.Tag}.String(), ref.String()}
	for _, spelling := range spellings {
		if at, _ := slices.BinarySearch(r.byName[spelling], from); at < len(r.byName[spelling]) {
			first = min(first, r.byName[spelling][at])
		}
	}
	for _, p := range r.patterns {
		if from <= p.entry && p.entry < first && slices.ContainsFunc(spellings, p.MatchString) {
			return p.entry
		}
	}
	return first
}
