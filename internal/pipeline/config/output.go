package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// The output formats.
const (
	YAML   = "yaml"
	JSON   = "json"
	HCL    = "hcl"
	Module = "module"
	Map    = "map"
)

// OutputFormat returns the format that is set, or else the one that the output's name implies.
func (s *Spec) OutputFormat() string {
	if s.Format != "" {
		return s.Format
	}
	switch strings.ToLower(filepath.Ext(s.Output)) {
	case ".json":
		return JSON
	case ".tf", ".tofu", ".hcl":
		return HCL
	}
	return YAML
}

// WritesFolder reports whether the output is a folder, which remembers earlier runs.
func (s *Spec) WritesFolder() bool { return s.Split || s.Format == Module }

// WritesStdout reports whether the spec names no file or folder.
func (s *Spec) WritesStdout() bool { return s.Output == "" || s.Output == "-" }

// Imports reports whether to write import blocks, and the module path that prefixes their addresses.
func (s *Spec) Imports() (module string, wanted bool) {
	switch s.Import {
	case "", "false":
		return "", false
	case "true":
		return "", true
	}
	return string(s.Import), true
}

// CheckOutput returns an error for output settings that cannot go together.
func (s *Spec) CheckOutput() error {
	format := s.OutputFormat()
	module, imports := s.Imports()
	perObject := slices.ContainsFunc(s.Overrides(), func(o Override) bool {
		return o.Address != "" || o.FieldManager != "" || o.ForceConflicts != nil || len(o.Computed) > 0 || o.Wait != nil
	})
	forTerraform := perObject || imports || s.Provider != "" || s.FieldManager != "" || s.ForceConflicts || s.PreventDestroy || s.ResourceType != ""
	switch {
	case s.Split && format == Map:
		return errors.New("--split does not go with --format map, which is one JSON object")
	case s.WritesFolder() && s.WritesStdout():
		return errors.New("--format module and --split write a folder; name it with --output")
	case !s.WritesFolder() && strings.HasSuffix(filepath.ToSlash(s.Output), "/"):
		return fmt.Errorf("%s names a folder; name a file, or use --split or --format module", s.Output)
	case !s.WritesFolder() && slices.Contains([]string{YAML, JSON, HCL}, s.Output):
		return fmt.Errorf("the output is a path, not a format; use --format %s, or write ./%[1]s for a file of that name", s.Output)
	case forTerraform && (format == YAML || format == JSON):
		return fmt.Errorf("settings for Terraform, such as --provider and --computed, have no effect on %s; choose --format hcl or module", format)
	case format == Map && (imports || s.Provider != "" || s.PreventDestroy):
		return errors.New("--import, --provider and --prevent-destroy need --format hcl or module, since a map has no blocks")
	case module != "" && !s.WritesFolder():
		return errors.New("--import=module.NAME writes a second file; use --format module or --split")
	}
	return nil
}
