package change

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/support/shell"
)

const idLength = 8

// Entry is one item of accept: SELECTOR, or SELECTOR@ID for one hazard alone.
type Entry struct {
	text, id string
	selector object.Selector
}

var entryID = regexp.MustCompile(fmt.Sprintf(`@[0-9a-f]{%d}$`, idLength))

// ParseEntry reads an entry.
func ParseEntry(text string) (Entry, error) {
	id := entryID.FindString(text)
	selector, err := object.ParseSelector(strings.TrimSuffix(text, id))
	return Entry{text, strings.TrimPrefix(id, "@"), selector}, err
}

// Consent is what the user has agreed to.
type Consent struct {
	AllowRemoval []object.Selector
	// Accept holds valid entries.
	Accept []string
	// Spent holds the entries that have met hazards in earlier runs, each with the fingerprints of those that are standing.
	Spent map[string][]string
}

// Verdict is a hazard with the user's answer to it.
type Verdict struct {
	Hazard
	Answered bool
	// Selected reports whether an entry without an ID names the object, be it spent or not.
	Selected bool
	// SpentEntry names the object too, and has answered an earlier hazard.
	SpentEntry string
	// entry is what would answer it, and metBy holds the entries that it uses up.
	entry string
	metBy []string
}

// Judge decides which hazards may pass. An entry answers those that it first meets, and no later one.
func (c Consent) Judge(hazards []Hazard, scopes selection.Scopes) []Verdict {
	verdicts, ids := make([]Verdict, len(hazards)), make([]object.ID, 0, 2*len(hazards))
	for i, h := range hazards {
		verdicts[i], ids = Verdict{Hazard: h, entry: h.Object.String()}, append(ids, h.Object, cmp.Or(h.Alias, h.Object))
	}
	finder := scopes.NewFinder(ids)
	each := func(selector object.Selector, visit func(*Verdict), gates ...Gate) {
		for _, i := range finder.Find(selector) {
			if v := &verdicts[i/2]; slices.Contains(gates, v.Gate) {
				visit(v)
			}
		}
	}
	for _, selector := range c.AllowRemoval {
		each(selector, func(v *Verdict) { v.Answered = true }, NeedsAllowRemoval)
	}
	spentIDs := map[string]bool{}
	for _, text := range slices.Sorted(maps.Keys(c.Spent)) {
		if entry, err := ParseEntry(text); err == nil {
			spentIDs[entry.id] = true
			each(entry.selector, func(v *Verdict) { v.SpentEntry = text }, NeedsAccept, Awaited)
		}
	}
	// The same hazard can come back, and then needs an ID that is not spent.
	idOf := func(v *Verdict) (id string) {
		for id = v.Fingerprint(); spentIDs[id]; {
			id = shortHash(id)
		}
		return id
	}
	for _, text := range c.Accept {
		entry, _ := ParseEntry(text)
		standing, spent := c.Spent[text]
		each(entry.selector, func(v *Verdict) {
			v.Selected = v.Selected || entry.id == ""
			if spent && slices.Contains(standing, v.Fingerprint()) || !spent && (entry.id == "" || entry.id == idOf(v)) {
				v.metBy = append(v.metBy, text)
				v.Answered = v.Answered || !v.Early && (!v.Doubted || entry.id != "")
			}
		}, NeedsAccept, Awaited)
	}
	for i := range verdicts {
		if v := &verdicts[i]; v.SpentEntry != "" || v.Gate == Awaited && v.Selected {
			v.entry += "@" + idOf(v)
		}
	}
	return verdicts
}

// Spend returns the entries that have met one of the hazards, as [Consent.Spent] has them.
func Spend(verdicts []Verdict) map[string][]string {
	spent := map[string][]string{}
	for _, v := range verdicts {
		for _, text := range v.metBy {
			standing := spent[text]
			if v.Standing {
				standing = append(standing, v.Fingerprint())
			}
			spent[text] = slices.Compact(slices.Sorted(slices.Values(standing)))
		}
	}
	return spent
}

// Refuses reports whether the hazard stops the run.
func (v Verdict) Refuses() bool { return v.Gate >= NeedsAccept && !v.Answered }

// Remedy returns the steps, with the flag that answers the hazard.
func (v Verdict) Remedy() string {
	var flag, note string
	switch v.Gate {
	case NeedsAccept, Awaited:
		flag = "--accept " + shell.Quote(v.entry)
	case NeedsAllowRemoval:
		flag = "--allow-removal " + shell.Quote(v.entry)
	}
	if v.SpentEntry != "" && !v.Answered {
		note = "; the entry " + v.SpentEntry + " in accept answered an earlier change, and answers no other"
	}
	if v.Answered && v.Steps.Reminder != "" {
		return v.Steps.Reminder
	}
	return v.Steps.First + flag + v.Steps.Then + note
}
