package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/pipeline/format"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// OutputFormat returns the format that a valid spec sets, or else the one that the output's name implies.
func (s *Spec) OutputFormat() format.Format {
	if s.Format != "" {
		return format.Named(s.Format)
	}
	return format.ForFile(s.Output)
}

// WritesFolder reports whether the output is a folder, which remembers earlier runs.
func (s *Spec) WritesFolder() bool {
	_, writesFile := s.OutputFormat().(format.FileWriter)
	return s.Split || !writesFile
}

// Target returns what the spec's output can express.
func (s *Spec) Target() facts.Target {
	if s.WritesFolder() {
		return s.OutputFormat().Target().InFolder()
	}
	return s.OutputFormat().Target()
}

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

// IsModuleAddress reports whether a text is the Terraform address of a child module.
func IsModuleAddress(text string) bool {
	return regexp.MustCompile(`^(\.module\.[A-Za-z_][\w-]*(\[(\d+|"[\w .:/-]*")\])?)+$`).MatchString("." + text)
}

// CheckOutput returns an error for the output settings of a valid spec that cannot go together.
func (s *Spec) CheckOutput() error {
	chosen, target := s.OutputFormat(), s.Target()
	_, splits := chosen.(format.FolderWriter)
	module, imports := s.Imports()
	adopts := imports || len(s.MovedFrom) > 0
	perObject := slices.ContainsFunc(s.Overrides(), func(o Override) bool {
		return o.Address != "" || o.FieldManager != "" || o.ForceConflicts != nil || len(o.Computed) > 0 || o.Wait != nil || o.Timeouts != Timeouts{}
	})
	forTerraform := perObject || adopts || s.Provider != "" || s.FieldManager != "" || isOn(s.ForceConflicts) || s.PreventDestroy || s.ResourceType != "" || s.ChoosesTypes() || isOn(s.Wait)
	switch {
	case s.Split && !splits:
		return fmt.Errorf("--split does not go with --format %s, which always writes one file", chosen.Name())
	case s.WritesFolder() && s.WritesStdout():
		return errors.New("--format module and --split write a folder; name it with --output")
	case !s.WritesFolder() && strings.HasSuffix(filepath.ToSlash(s.Output), "/"):
		return fmt.Errorf("%s names a folder; name a file, or use --split or --format module", s.Output)
	case !s.WritesFolder() && format.Named(s.Output) != nil && len(format.Named(s.Output).Extensions()) > 0:
		return fmt.Errorf("the output is a path, not a format; use --format %s, or write ./%[1]s for a file of that name", s.Output)
	case forTerraform && !target.ForTerraform():
		return fmt.Errorf("settings for Terraform, such as --provider and --computed, have no effect on %s; choose --format hcl or module", chosen.Name())
	case !target.HasBlocks() && (adopts || s.Provider != "" || s.PreventDestroy || isOn(s.Wait)):
		return fmt.Errorf("--import, --moved-from, --provider, --wait and --prevent-destroy need --format hcl or module, since a %s has no blocks", chosen.Name())
	case s.TakeOver && !adopts:
		return errors.New("--take-over is for objects that are being adopted; add --import or --moved-from")
	case module != "" && !s.WritesFolder():
		return errors.New("--import=module.NAME writes a second file; use --format module or --split")
	}
	return nil
}

func isOn(setting *bool) bool { return setting != nil && *setting }

// Resolve returns where a path in a spec is on disk, given the spec's folder.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
