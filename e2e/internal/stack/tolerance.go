package stack

import (
	"errors"
	"fmt"
	"slices"
)

// excusingRules change an object on purpose. A fixed finding of one excuses exactly its object and path.
var excusingRules = []string{"digest", "job-lifetime", "job-pods", "schemaless"}

// Tolerance allows one known difference.
type Tolerance struct {
	// Object is KIND/NAMESPACE/NAME, or KIND/NAME.
	Object string
	// Path, Live and Wanted are those of the Difference.
	Path, Live, Wanted string
	Reason             string
}

func (t Tolerance) allows(d Difference) bool {
	return d.Problem == "" && t.Object == d.Object.String() && t.Path == d.Path && t.Live == d.Live && t.Wanted == d.Wanted
}

func (f Finding) excuses(d Difference) bool {
	return d.Problem == "" && f.Fixed && slices.Contains(excusingRules, f.Rule) && f.Object == d.Object && canonicalPath(f.Path) == d.Path
}

// Unexplained returns an error for each difference that no finding excuses and no
// tolerance allows, and for each tolerance that is not needed or gives no reason.
func Unexplained(differences []Difference, findings []Finding, tolerances ...Tolerance) error {
	differences = slices.DeleteFunc(slices.Clone(differences), func(d Difference) bool {
		return slices.ContainsFunc(findings, func(f Finding) bool { return f.excuses(d) })
	})
	var errs []error
	for _, tolerance := range tolerances {
		if tolerance.Reason == "" {
			errs = append(errs, fmt.Errorf("%s %s: the tolerance gives no reason", tolerance.Object, tolerance.Path))
		}
		if i := slices.IndexFunc(differences, tolerance.allows); i >= 0 {
			differences = slices.Delete(differences, i, i+1)
		} else {
			errs = append(errs, fmt.Errorf("%s %s: the tolerance is not used", tolerance.Object, tolerance.Path))
		}
	}
	for _, difference := range differences {
		errs = append(errs, errors.New(difference.String()))
	}
	return errors.Join(errs...)
}
