package output

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// kustomizationInputs returns the files that a local kustomization and its bases name, which its built
// source does not show. Many fields hold paths, so any value that names a file counts.
func kustomizationInputs(folder string, seen map[string]bool) (files []string) {
	if slices.Contains(kustomizationNames, filepath.Base(folder)) {
		folder = filepath.Dir(folder)
	}
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil || seen[folder] {
		return nil
	}
	seen[folder] = true
	for _, name := range kustomizationNames {
		file := filepath.Join(folder, name)
		documents, _ := new(decode.Decoder).Documents(file, readRegular(file)) // a broken one has failed the fetch
		for _, document := range documents {
			files = append(files, file)
			tree.Walk(document.Root, func(_ tree.Path, n *tree.Node) bool {
				path := config.Resolve(folder, n.Value[strings.Index(n.Value, "=")+1:]) // a generator's file may be KEY=PATH
				if info, err := os.Stat(path); err == nil && info.IsDir() {
					files = append(files, kustomizationInputs(path, seen)...)
				} else if err == nil {
					files = append(files, path)
				}
				return true
			})
		}
	}
	return files
}
