package revision

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// referencesIn returns what a kustomization or a chart may read: its own folder, and each
// value that could be a path out of it. A wrong guess only costs a needless copy.
func referencesIn(name string, data []byte) []string {
	if !slices.Contains(append(konfig.RecognizedKustomizationFileNames(), "Chart.yaml", "requirements.yaml"), path.Base(name)) {
		return nil
	}
	folder := path.Dir(name)
	references := []string{folder}
	documents, _ := new(decode.Decoder).Documents(name, data) // Its faults are for the build to report.
	for _, document := range documents {
		tree.Walk(document.Root, func(_ tree.Path, n *tree.Node) bool {
			if tree.IsString(n) && strings.Contains(n.Value, "..") {
				value := strings.TrimPrefix(n.Value, "file://")
				references = append(references, folder+"/"+value, folder+"/"+value[strings.Index(value, "=")+1:]) // a generator takes KEY=PATH
			}
			return true
		})
	}
	return references
}
