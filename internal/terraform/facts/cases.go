package facts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/support/parallel"
)

// Split is a variable by which a chart decides what to write, with the condition for each of its cases.
type Split struct {
	Variable   string
	Conditions []string
}

// Picks holds one case of each of some splits, by its position.
type Picks map[*Split]int

// Splits returns them in the order of their variables.
func (p Picks) Splits() []*Split {
	return slices.SortedFunc(maps.Keys(p), func(a, b *Split) int { return cmp.Compare(a.Variable, b.Variable) })
}

func (p Picks) String() string {
	return fmt.Sprint(parallel.Map(p.Splits(), func(s *Split) string { return fmt.Sprint(s.Variable, p[s]) }))
}

// Match reports whether each pick is the one that a function gives.
func (p Picks) Match(other func(*Split) int) bool {
	for split, position := range p {
		if other(split) != position {
			return false
		}
	}
	return true
}

// AreFirst reports whether each variable has its ordinary case.
func (p Picks) AreFirst() bool { return p.Match(func(*Split) int { return 0 }) }

// Combinations returns every way to pick, that of all first cases first, unless there are more than a limit.
func Combinations(splits []*Split, limit int) (all []Picks, fit bool) {
	all = []Picks{{}}
	for _, split := range splits {
		if len(all)*len(split.Conditions) > limit {
			return nil, false
		}
		var longer []Picks
		for _, start := range all {
			for position := range split.Conditions {
				next := maps.Clone(start)
				next[split], longer = position, append(longer, next)
			}
		}
		all = longer
	}
	return all, true
}
