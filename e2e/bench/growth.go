//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// growthCase is a kind of input whose cost must be linear in its size.
type growthCase struct {
	what  string
	count int
	// files returns the input for a count, by file name.
	files func(count int) map[string]string
	// command has {} for the folder of the input.
	command string
}

const syncCommand = "vendorize sync --file {}/vendorize.yaml"

var growthCases = []growthCase{
	{"patches", 300, func(count int) map[string]string {
		return bundleOver(count, "output: ../out/out.yaml\n  patches:\n"+repeat(count,
			"  - patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: tenant-#}, data: {patched: a}}'\n"))
	}, syncCommand},
	{"`objects` entries", 1000, func(count int) map[string]string {
		return bundleOver(count, "output: ../out/out.tf\n  objects:\n"+repeat(count,
			"  - {select: ConfigMap/tenant-#/settings, address: name_#, computed: [data], remove: [data.key]}\n"))
	}, syncCommand},
	{"bundles", 50, func(count int) map[string]string {
		return map[string]string{"in.yaml": configMaps(1), "vendorize.yaml": repeat(count,
			"---\n{apiVersion: vendorize.dev/v1alpha1, kind: Bundle, metadata: {name: bundle-#}, spec: {sources: [in.yaml], output: ../out/#.yaml}}\n")}
	}, syncCommand},
	{"enum values in a `diff`", 5000, func(count int) map[string]string {
		return map[string]string{"old.yaml": crdWithEnum(count), "new.yaml": crdWithEnum(count + 1)}
	}, "vendorize diff {}/old.yaml {}/new.yaml"},
}

// repeat returns copies of a text, each with its own number for #.
func repeat(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

// configMaps share a name, so that an index of names alone does not pass.
func configMaps(count int) string {
	return repeat(count, "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: tenant-#}, data: {key: a, other: b}}\n")
}

func bundleOver(count int, spec string) map[string]string {
	return map[string]string{
		"in.yaml":        configMaps(count),
		"vendorize.yaml": "apiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nmetadata: {name: a}\nspec:\n  sources: [in.yaml]\n  " + spec,
	}
}

func crdWithEnum(count int) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, enum: [` + repeat(count, "value-#, ") + "]}}}}}]}}\n"
}

// prepare writes the input for a count, and returns the command that reads it.
func (c growthCase) prepare(count int) ([]string, error) {
	folder, err := os.MkdirTemp(".", "growth")
	if err != nil {
		return nil, err
	}
	for name, text := range c.files(count) {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return strings.Fields(strings.ReplaceAll(c.command, "{}", folder)), err
}

func reportGrowth() error {
	for _, c := range growthCases {
		small, smallErr := c.prepare(c.count)
		large, largeErr := c.prepare(10 * c.count)
		if err := errors.Join(smallErr, largeErr); err != nil {
			return err
		}
		r, err := measure(small, large)
		if err != nil {
			return err
		}
		growth := r[1].seconds / r[0].seconds
		line(fmt.Sprint(10*c.count, " ", c.what), "linear: at most 13 times", growth <= 13, "%.2f s: %.1f times the time of %d", r[1].seconds, growth, c.count)
	}
	return nil
}
