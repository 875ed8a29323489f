package review

import "slices"

// Set is the reviews of several bundles. Its JSON form is a promise to users' scripts.
type Set struct {
	// Base is the commit that the bundles were compared with.
	Base     string   `json:"base"`
	Breaking bool     `json:"breaking"`
	Security bool     `json:"security"`
	Notes    []string `json:"notes,omitempty"`
	// Unreviewed names the bundles that an error kept out of Bundles.
	Unreviewed []string  `json:"unreviewed,omitempty"`
	Bundles    []*Review `json:"bundles"`
}

// NewSet returns a set with no bundle yet. It passes over an empty note.
func NewSet(base string, notes ...string) *Set {
	return &Set{Base: base, Notes: slices.DeleteFunc(notes, func(note string) bool { return note == "" }), Bundles: []*Review{}}
}

// Add appends a bundle's review.
func (s *Set) Add(r *Review) {
	s.Bundles, s.Breaking, s.Security = append(s.Bundles, r), s.Breaking || r.Breaking, s.Security || r.Security
}

// Reaches is [Review.Reaches] for any of the bundles.
func (s *Set) Reaches(threshold string) bool {
	return slices.ContainsFunc(s.Bundles, func(r *Review) bool { return r.Reaches(threshold) })
}
