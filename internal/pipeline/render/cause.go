package render

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/vendorize/vendorize/fetch"
)

var (
	definition = regexp.MustCompile(`\{\{-?\s*define\s+"([^"]+)"`)
	inclusion  = regexp.MustCompile(`\b(?:include|template)\s+"([^"]+)"`)
)

// passage is a part of a file.
type passage struct {
	file       fetch.File
	start, end int
}

// causeOf returns the place at which a template, or the nearest definition that it includes, matches a pattern.
func (j *job) causeOf(template string, pattern *regexp.Regexp) string {
	var queue []passage
	defined := map[string]passage{}
	for _, file := range j.source.files {
		if file.Name == template {
			queue = append(queue, passage{file, 0, len(file.Data)})
		}
		end := len(file.Data)
		for _, match := range slices.Backward(definition.FindAllSubmatchIndex(file.Data, -1)) {
			defined[string(file.Data[match[2]:match[3]])], end = passage{file, match[0], end}, match[0]
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		text := at.file.Data[at.start:at.end]
		if match := pattern.FindIndex(text); match != nil {
			return fmt.Sprintf("%s:%d", at.file.Name, 1+bytes.Count(at.file.Data[:at.start+match[0]], []byte("\n")))
		}
		for _, match := range inclusion.FindAllSubmatch(text, -1) {
			if next, found := defined[string(match[1])]; found {
				queue = append(queue, next)
				delete(defined, string(match[1]))
			}
		}
	}
	return "a value or a file that " + template + " renders"
}
