package deferred

// FixedParts returns what stands around the markers of a text, and of the texts that they are derived from.
func (t *Table) FixedParts(text string) []string { return t.parts(text, true) }

// ShownParts is [Table.FixedParts] without what is only hashed.
func (t *Table) ShownParts(text string) []string { return t.parts(text, false) }

func (t *Table) parts(text string, hashedToo bool) (parts []string) {
	for _, p := range t.split(text) {
		if p.symbol == nil {
			parts = append(parts, p.text)
		} else if op := p.symbol.operation; op != nil && (hashedToo || !op.hashes) {
			parts = append(parts, t.parts(p.symbol.operand, hashedToo)...)
		}
	}
	return parts
}
