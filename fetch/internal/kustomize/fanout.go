package kustomize

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// The limits on what a build does again because a base or a file is used more than once.
const (
	maxRepeatedDocuments = 10_000
	maxRepeatedNodes     = 1_000_000
	maxRepeatedBytes     = 32 << 20
)

// use is a kustomization or a file that one refers to.
type use struct {
	// name is a resolved folder's or file's.
	name   string
	folder bool
}

// checkFanOut refuses bases that multiply. krusty builds a base anew for each use,
// so a few small files can ask for more time and memory than there is.
func (s *scanner) checkFanOut(top string) error {
	var order []use
	seen := map[use]bool{}
	var walk func(use)
	walk = func(u use) {
		if !seen[u] {
			seen[u] = true
			for _, next := range s.uses[u] {
				walk(next)
			}
			order = append(order, u)
		}
	}
	walk(use{top, true})
	// Each comes after all that use it, except in a cycle, which krusty reports.
	times := map[use]int64{{top, true}: 1}
	var repeatedDocuments, repeatedNodes, repeatedBytes int64
	for _, u := range slices.Backward(order) {
		for _, next := range s.uses[u] {
			times[next] = min(times[next]+times[u], maxRepeatedDocuments+2)
		}
		again := times[u] - 1
		if u.folder || again == 0 {
			continue
		}
		data, err := s.files.ReadFile(u.name)
		if err != nil {
			return err
		}
		count, nodes := 0, 0
		if s.files.parsed[u.name] || !s.files.verbatim[u.name] {
			count, nodes = measure(data)
		}
		repeatedDocuments += again * int64(max(count, 1))
		repeatedNodes += again * int64(nodes)
		repeatedBytes += again * int64(len(data))
		if repeatedDocuments > maxRepeatedDocuments || repeatedNodes > maxRepeatedNodes || repeatedBytes > maxRepeatedBytes {
			return fmt.Errorf("the kustomization's bases fan out: it uses them so many times that it passes the limit of %d repeated documents, %d repeated keys and values, or %d MiB; split it into several sources",
				maxRepeatedDocuments, maxRepeatedNodes, maxRepeatedBytes>>20)
		}
	}
	return nil
}

// measure counts each item of a List as a document, and each alias as all that it stands for.
func measure(data []byte) (count, nodes int) {
	counter := aliasCounter{sizes: map[*yaml.Node]int{}}
	for _, document := range documents(data) {
		size, _ := counter.size(document) // ReadFile has checked the aliases.
		count, nodes = count+1, nodes+size
		for _, root := range document.Content {
			if items := field(root, "items"); items != nil {
				count += len(items.Content)
			}
		}
	}
	return count, nodes
}
