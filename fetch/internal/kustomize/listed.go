package kustomize

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/limit"
)

func (s *scanner) onlyListsFiles(at place, k *types.Kustomization) bool {
	rest := *k
	rest.TypeMeta, rest.MetaData, rest.Resources = types.TypeMeta{}, nil, nil
	if !reflect.ValueOf(rest).IsZero() || len(k.EnforceFields()) > 0 {
		return false
	}
	return !slices.ContainsFunc(k.Resources, func(reference string) bool {
		if looksRemote(reference) || filetree.Escapes(reference) {
			return true
		}
		_, kind, err := s.resolve(at, reference)
		return err != nil || kind != filetree.File
	})
}

// readListed leaves each file as it is, with its comments and lines, unless a build would give other values.
func (s *scanner) readListed(ctx context.Context, at place, kustomization string, references []string) ([]filetree.Content, error) {
	if len(references) == 0 {
		return nil, errEmpty
	}
	if len(references) > limit.MaxFiles {
		return nil, limit.ErrFiles
	}
	listed := make([]filetree.Content, len(references))
	for i, reference := range references {
		data, err := s.files.readRaw(path.Join(at.folder, reference))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", reference, err)
		}
		if text, differs := buildDiffers(data); differs {
			file, _, _ := s.resolve(at, reference) // It has just been read.
			s.files.served[file] = text
			s.files.served[kustomization], _ = json.Marshal(types.Kustomization{Resources: []string{reference}})
			// What kustomize refuses is left to the caller, whose errors have a line.
			if built, err := s.buildInTime(ctx, at.folder); err == nil && len(built) > 0 {
				data = built
			} else if s.abandoned != nil {
				return nil, err
			}
		}
		listed[i] = filetree.Content{Name: path.Clean(reference), Data: data}
	}
	return listed, nil
}

// buildDiffers reports whether kustomize reads a file otherwise than kubectl does, and returns it as kustomize should get it.
func buildDiffers(data []byte) ([]byte, bool) {
	if bytes.IndexByte(data, 0) < 0 && !mayDiffer(data) {
		return nil, false
	}
	text, err := prepareYAML(data)
	if err != nil {
		return nil, false
	}
	parsed := documents(text)
	if len(parsed) > 0 && !bytes.HasSuffix(text, []byte("\n")) && endsInBlockScalar(parsed[len(parsed)-1]) {
		return text, true
	}
	return text, slices.ContainsFunc(parsed, nodeDiffers)
}

// mayDiffer spares most files a second parse.
func mayDiffer(data []byte) bool {
	if !bytes.HasSuffix(data, []byte("\n")) || bytes.Contains(data, []byte("<<")) {
		return true
	}
	annotationsAt := -1
	for line := range bytes.Lines(data) {
		content := bytes.TrimLeft(line, " ")
		indent := len(line) - len(content)
		if content = bytes.TrimSpace(content); len(content) == 0 || content[0] == '#' {
			continue
		}
		if indent <= annotationsAt {
			annotationsAt = -1
		}
		key, value, _ := bytes.Cut(content, []byte(": "))
		switch value = bytes.TrimSpace(value); {
		case string(content) == "annotations:":
			annotationsAt = indent
		case bytes.Contains(content, []byte("annotations")) && (bytes.HasSuffix(key, []byte("annotations")) || bytes.ContainsRune(content, '{')),
			annotationsAt >= 0 && (isKustomizeAnnotation(strings.Trim(string(key), `"'`)) || !surelyText(value)),
			bytes.HasPrefix(value, []byte(">")), bytes.HasPrefix(content, []byte("- >")), hasDate(content):
			return true
		}
	}
	return false
}

func surelyText(value []byte) bool {
	if len(value) == 0 {
		return false
	}
	word, _, _ := strings.Cut(strings.ToLower(string(value)), " ")
	return (word[0] == '"' || word[0] == '\'' || 'a' <= word[0] && word[0] <= 'z') && word != "true" && word != "false" && word != "null"
}

func hasDate(line []byte) bool {
	digits := 0
	for i, c := range line {
		if c == '-' && digits == 4 && (i == 4 || line[i-5] != '"') {
			return true
		}
		if digits++; c < '0' || c > '9' {
			digits = 0
		}
	}
	return false
}

func endsInBlockScalar(node *yaml.Node) bool {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

// nodeDiffers looks for a date, which kustomize respells; a merge, whose keys it ranks otherwise;
// a folded text that it wraps anew; and annotations that it turns into text or removes.
func nodeDiffers(node *yaml.Node) bool {
	switch {
	case node.Tag == "!!timestamp" || node.Tag == "!!merge":
		return true
	case node.Style&yaml.FoldedStyle != 0:
		return strings.Contains(node.Value, "\n ") || strings.Contains(node.Value, "\n\t") || strings.HasPrefix(node.Value, " ") || strings.HasSuffix(node.Value, "\n\n")
	}
	if field(node, "kind") != nil {
		if annotations := field(field(node, "metadata"), "annotations"); annotations != nil {
			for i, child := range annotations.Content {
				if child.Tag != yaml.NodeTagString || i%2 == 0 && isKustomizeAnnotation(child.Value) {
					return true
				}
			}
		}
	}
	return slices.ContainsFunc(node.Content, nodeDiffers)
}

func isKustomizeAnnotation(key string) bool {
	return strings.HasPrefix(key, "kustomize.config.k8s.io/") || key == "config.kubernetes.io/origin" || key == "alpha.config.kubernetes.io/transformations"
}
