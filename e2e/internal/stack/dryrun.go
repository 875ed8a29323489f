package stack

// CreateDryRun returns what the server would store for each object that it accepts, and its complaints about the others.
func (c *Cluster) CreateDryRun(objects []Object, namespace string) (stored map[Reference]Object, complaints string) {
	c.t.Helper()
	answers := c.ask(c.inNamespace(objects, namespace), "create", "--dry-run=server")
	return answers.byReference(), answers.complaint
}

// inNamespace returns copies of the objects, in which the namespace stands in for a missing one.
func (c *Cluster) inNamespace(objects []Object, namespace string) []Object {
	var placed []Object
	for _, t := range c.newTrials(Release{Objects: objects, Namespace: namespace}) {
		placed = append(placed, t.vendor)
	}
	return placed
}
