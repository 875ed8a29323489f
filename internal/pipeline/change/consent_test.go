package change

import (
	"testing"

	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
)

func TestConsent(t *testing.T) {
	hazard := Hazard{Gate: NeedsAccept, Object: object.ID{APIVersion: "v1", Kind: "Secret", Name: "me@example.com"}, Evidence: "one"}
	with := func(edit func(*Hazard)) Hazard {
		h := hazard
		edit(&h)
		return h
	}
	const bare = "Secret/me@example.com"
	exact, all := bare+"@"+hazard.Fingerprint(), func(texts ...string) []string { return texts }
	everything, _ := object.ParseSelectors(all("*"))
	for name, c := range map[string]struct {
		Consent
		hazard           Hazard
		answered, spends bool
	}{
		"none":                     {Consent{}, hazard, false, false},
		"a selector":               {Consent{Accept: all(bare)}, hazard, true, true},
		"another object's":         {Consent{Accept: all("Secret/other")}, hazard, false, false},
		"its alias":                {Consent{Accept: all("Pod")}, with(func(h *Hazard) { h.Alias = object.ID{Kind: "Pod", Name: "a"} }), true, true},
		"a spent selector":         {Consent{Accept: all(bare), Spent: map[string][]string{bare: nil}}, hazard, false, false},
		"a standing hazard":        {Consent{Accept: all(bare), Spent: map[string][]string{bare: all(hazard.Fingerprint())}}, hazard, true, true},
		"its ID":                   {Consent{Accept: all(bare, exact), Spent: map[string][]string{bare: nil}}, hazard, true, true},
		"another hazard's ID":      {Consent{Accept: all(exact)}, with(func(h *Hazard) { h.Evidence = "two" }), false, false},
		"a spent ID":               {Consent{Accept: all(exact), Spent: map[string][]string{exact: nil}}, hazard, false, false},
		"allowRemoval":             {Consent{AllowRemoval: everything}, with(func(h *Hazard) { h.Gate = NeedsAllowRemoval }), true, false},
		"the wrong kind":           {Consent{AllowRemoval: everything}, hazard, false, false},
		"a barred hazard":          {Consent{AllowRemoval: everything, Accept: all("*")}, with(func(h *Hazard) { h.Gate = Barred }), false, false},
		"before a handover begins": {Consent{Accept: all(exact)}, with(func(h *Hazard) { h.Gate, h.Early = Awaited, true }), false, true},
		"a doubted selector":       {Consent{Accept: all(bare)}, with(func(h *Hazard) { h.Gate, h.Doubted = Awaited, true }), false, true},
		"a doubted one's ID":       {Consent{Accept: all(exact)}, with(func(h *Hazard) { h.Gate, h.Doubted = Awaited, true }), true, true},
	} {
		t.Run(name, func(t *testing.T) {
			verdicts := c.Judge([]Hazard{c.hazard}, selection.Scopes{})
			v := verdicts[0]
			if spends := len(Spend(verdicts)) > 0; v.Answered != c.answered || spends != c.spends {
				t.Errorf("answered: %v, spends an entry: %v", v.Answered, spends)
			}
			// The entry that a refusal prints must answer it.
			if c.Accept = append(c.Accept, v.entry); v.Gate == NeedsAccept && !c.Judge([]Hazard{c.hazard}, selection.Scopes{})[0].Answered {
				t.Errorf("%s does not answer it", v.entry)
			}
		})
	}
}

func TestNoFingerprintDependsOnASecret(t *testing.T) {
	fingerprint := func(value string) string {
		secret := func(value string) string {
			return document("v1", "Secret", "a", "immutable: true, data: {a: "+value+"}")
		}
		return world{old: secret("YQ=="), next: secret(value)}.changes(t)[0].Hazards[0].Fingerprint()
	}
	if fingerprint("Yg==") != fingerprint("Yw==") {
		t.Error("a fingerprint lets a value be guessed")
	}
}
