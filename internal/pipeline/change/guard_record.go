package change

import (
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// These guards compare whole outputs, for the hazards that come from a run which could not see its predecessor.

// GuardLost refuses to write an output that is gone, unless it comes out as it was. Its record alone
// knew the addresses, triggers and generated values that are in the user's state.
func GuardLost(earlier, next memory.Memory) []Hazard {
	lost := earlier.Lost
	if lost.Bundle.Name == "" || lost.Layout == next.Layout() {
		return nil
	}
	return []Hazard{{
		Kind: Kind{report.RuleRemoval, "output-lost"}, Gate: NeedsAccept, Object: lost.Bundle, Evidence: lost.Layout + next.Layout(),
		Message: "the lock says that this output was written before, but it is gone, and without it vendorize cannot tell which objects the new one would move, replace or destroy",
		Steps:   Steps{First: "restore the output from version control; or, if no cluster has it, regenerate with ", Reminder: "before you apply, make sure that the plan destroys nothing that you need"},
	}}
}

// GuardStranded tells of each object that a committed output has at an address from which the new one neither moves nor forgets it.
func GuardStranded(committed, next memory.Memory) (hazards []Hazard) {
	for _, key := range slices.Sorted(maps.Keys(committed.Objects)) {
		before := committed.Objects[key]
		after, stays := next.Objects[key]
		address := before.ResourceType + "." + before.Name
		if !stays || before.ResourceType == "" || before.Name == "" || after.ResourceType == "" || slices.Contains(next.Forgotten[key].Addresses, address) ||
			after.ResourceType == before.ResourceType && (after.Name == before.Name || slices.Contains(after.FormerNames, before.Name)) {
			continue
		}
		hazards = append(hazards, Hazard{
			Kind: Kind{Type: "object-replaced"}, Object: after.ID,
			Message: "the output neither moves nor forgets its earlier address `" + address + "`, so Terraform will destroy it there, unless that address has left the state",
			Steps:   Steps{First: "restore the output from the base, and regenerate"},
		})
	}
	return hazards
}
