package pipeline

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

func TestSkippedUpgradeHooksAreReported(t *testing.T) {
	chart := func(version, format string, set ...string) Input {
		file := func(path, text string) fetch.File {
			return fetch.File{Name: "shop/" + path, ChartPath: path, Data: []byte(text)}
		}
		return Input{Spec: config.Spec{Format: format, Sources: []string{"shop"}, Helm: config.Helm{Set: set}}, Sources: []fetch.Source{{Files: []fetch.File{
			file("Chart.yaml", "{apiVersion: v2, name: shop, version: "+version+"}"),
			file("templates/all.yaml", `
{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {password: "{{ .Values.password }}"}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: backup, annotations: {helm.sh/hook: pre-upgrade}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: backup, annotations: {helm.sh/hook: pre-upgrade}}}`),
		}}}}
	}
	for _, c := range []struct {
		name      string
		old, next Input
		want      string
	}{
		{"the same release", chart("1.0.0", "hcl"), chart("1.0.0", "hcl"), ""},
		{"a new version", chart("1.0.0", "hcl"), chart("1.0.1", "hcl"), "before you apply, run `render() { vendorize fetch shop --release shop --skip hooks \"$@\"; }; " +
			"render --include ServiceAccount/default/backup | kubectl apply --server-side -f - && render --include Job/default/backup | kubectl replace --force -f - && kubectl wait"},
		{"a value that may be secret", chart("1.0.0", "hcl"), chart("1.0.0", "hcl", "password=swordfish"), "set VALUES"},
		{"the same map", chart("1.0.0", "map"), chart("1.0.0", "map"), ""},
		{"a changed map", chart("1.0.0", "map"), chart("1.0.0", "map", "password=swordfish"), "before you apply"},
	} {
		t.Run(c.name, func(t *testing.T) {
			remedies := func(in Input) (all string) {
				output, err := tryBuild(in)
				if err != nil {
					t.Fatal(err)
				}
				for _, f := range output.report.Findings {
					if strings.Contains(f.Message, "the apply skips") {
						all += f.Remedy
					}
				}
				c.next.Memory = output.Memory
				return all
			}
			if got := remedies(c.old); got != "" {
				t.Errorf("the first run says %s", got)
			}
			if got := remedies(c.next); (got == "") != (c.want == "") || !strings.Contains(got, c.want) || strings.Contains(got, "swordfish") {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
