package main

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// addInputFlags adds the flags that say what to read and how to understand it.
func addInputFlags(cmd *cobra.Command, spec *config.Spec) {
	flags := cmd.Flags()
	flags.StringArrayVar(&spec.With, "with", nil, "`SOURCE` of CRDs and sample resources to learn from, not to emit (repeatable)")
	flags.StringVarP(&spec.Namespace, "namespace", "n", "", "`NAME` for namespaced objects that have none")
	flags.StringArrayVar(&spec.Include, "include", nil, "keep only what `SELECTOR` matches: KIND[.GROUP][/[NAMESPACE/]NAME], with globs (repeatable)")
	flags.StringArrayVar(&spec.Exclude, "exclude", nil, "leave out what `SELECTOR` matches (repeatable)")
	flags.StringVar((*string)(&spec.MaxSize), "max-size", "", "limit on the input `SIZE` (default 128Mi)")
	flags.StringVar(&spec.Helm.Release, "release", "", "`NAME` of a chart's release (default the chart's name)")
	flags.StringArrayVar(&spec.Helm.ValuesFiles, "values", nil, "`FILE` of values for a chart (repeatable)")
	flags.StringArrayVar(&spec.Helm.Set, "set", nil, "`KEY=VALUE` for a chart, as in Helm (repeatable)")
	flags.StringSliceVar(&spec.Helm.APIVersions, "api-versions", nil, "`GROUP/VERSION` or GROUP/VERSION/KIND that a chart should find in the cluster (repeatable)")
}

// addRuleFlags adds the flags of every command that judges objects.
func addRuleFlags(cmd *cobra.Command, spec *config.Spec) {
	cmd.Flags().StringVar((*string)(&spec.KubeVersion), "kube-version", "", "`VERSION` of the target cluster, such as 1.34")
	cmd.Flags().StringSliceVar(&spec.Skip, "skip", nil, "turn a `RULE` off (repeatable)")
	var names []string
	for _, rule := range config.Rules() {
		names = append(names, rule.Name)
	}
	complete(cmd, "skip", names)
	cmd.Flags().StringArrayVar(&spec.KeepHook, "keep-hook", nil, "keep the hook that `SELECTOR` matches, although it does not run at an install (repeatable)")
}

// addRewriteFlags adds the flags that choose how objects are changed.
func addRewriteFlags(cmd *cobra.Command, spec *config.Spec) {
	addChoice(cmd, &spec.Status, "Status", "what becomes of status")
	addChoice(cmd, &spec.Schemaless, "Schemaless", "what becomes of the open parts of CRDs")
	addChoice(cmd, &spec.ResourceType, "ResourceType", "Terraform resource type")
	addChoice(cmd, &spec.CRDType, "CRDType", "resource type for CRDs")
	addChoice(cmd, &spec.CustomResourceType, "CustomResourceType", "resource type for custom resources")
	addChoice(cmd, &spec.SecretType, "SecretType", "resource type for Secrets")
	cmd.Flags().BoolVar(&spec.StripDescriptions, "strip-descriptions", false, "drop schema descriptions from CRDs")
}

func addFindingFlags(cmd *cobra.Command, spec *config.Spec) {
	addChoice(cmd, &spec.Report, "Report", "form of the findings")
	addChoice(cmd, &spec.FailOn, "FailOn", "severity that gives exit status 1")
}

func addConsentFlags(cmd *cobra.Command, spec *config.Spec) {
	cmd.Flags().StringArrayVar(&spec.AllowRemoval, "allow-removal", nil, "let a regeneration drop what `SELECTOR` matches, although it holds data (repeatable)")
	cmd.Flags().StringArrayVar(&spec.Accept, "accept", nil, "say that you have taken the steps that a refusal named for what `SELECTOR` matches (repeatable)")
}

// addChoice adds the flag for a field of the spec that has a fixed set of values, of which the first is the default.
func addChoice(cmd *cobra.Command, value *string, fieldName, usage string) {
	field, _ := reflect.TypeFor[config.Spec]().FieldByName(fieldName)
	name, choices := flagName(field.Tag.Get("json")), config.Choices(field)
	cmd.Flags().StringVar(value, name, "", fmt.Sprintf("%s: %s (default %s)", usage, strings.Join(choices, ", "), choices[0]))
	complete(cmd, name, choices)
}

func complete(cmd *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// flagName returns the flag for a key of the spec, such as kube-version for kubeVersion.
func flagName(key string) string {
	key, _, _ = strings.Cut(key, "[")
	var name strings.Builder
	for _, r := range key {
		if unicode.IsUpper(r) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// validateFlags restates the spec's faults in terms of flags.
func validateFlags(spec *config.Spec) error {
	var errs []error
	for _, fault := range spec.Validate() {
		errs = append(errs, fmt.Errorf("--%s: %w", flagName(fault.Key), fault.Err))
	}
	return errors.Join(errs...)
}

func validateChoice(flag, value string, choices []string) error {
	if !slices.Contains(choices, value) {
		return fmt.Errorf("--%s: %q is not one of %s", flag, value, strings.Join(choices, ", "))
	}
	return nil
}
