package output

import (
	"bytes"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/pipeline/format"
)

// attributesFile keeps git from checking output out with carriage returns, which a heredoc would pass on to the cluster.
const attributesFile = ".gitattributes"

// withAttributes returns a folder's attributes file with a line for each pattern. The user's own lines stay.
func withAttributes(folder string, patterns []string) []byte {
	data := readRegular(filepath.Join(folder, attributesFile))
	present := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		present[strings.TrimSpace(line)] = true
	}
	for _, pattern := range patterns {
		line := pattern + " text eol=lf"
		if present[line] {
			continue
		}
		if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
			data = append(data, '\n')
		}
		data, present[line] = append(data, line+"\n"...), true
	}
	return data
}

// folderPatterns match the files of a folder by their extensions, so that the lines do not change with the objects.
func folderPatterns(files []format.File) []string {
	patterns := map[string]bool{"/" + recordFile: true}
	for _, file := range files {
		if folder, _, inChart := strings.Cut(file.Path, "charts/"); inChart {
			patterns["/"+folder+"charts/**/*"+path.Ext(file.Path)] = true
			continue
		}
		patterns[path.Join("/", path.Dir(file.Path), "*"+path.Ext(file.Path))] = true
	}
	return slices.Sorted(maps.Keys(patterns))
}

// filePattern matches one file, whatever characters its name has.
func filePattern(name string) string {
	pattern := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
	if strings.ContainsAny(pattern, " \t\r\n") {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(pattern) + `"`
	}
	return pattern
}
