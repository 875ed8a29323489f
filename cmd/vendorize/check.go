package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

func newCheckCommand() *cobra.Command {
	var spec config.Spec
	cmd := &cobra.Command{
		Use:   "check SOURCE...",
		Short: "Say what kubernetes_manifest would do with manifests as they are",
		Long: `Say what kubernetes_manifest would do with manifests as they are: reject them, fail as
inconsistent, silently drop a key (errors), or differ at every plan, replace on change, or make
dry runs (warnings). Resources are also checked against their CRDs. It needs no cluster.`,
		Example: `  vendorize check manifests/
  vendorize check my-resource.yaml --with crds.yaml --report json`,
		Args: needSources,
		RunE: func(cmd *cobra.Command, args []string) error {
			input, err := fetchInput(cmd, spec, args)
			if err != nil {
				return err
			}
			findings, err := pipeline.Check(input)
			if err != nil {
				return err
			}
			if spec.Report == "json" {
				return verdict(findings.Failed, findings.Write(cmd.OutOrStdout(), spec.Report))
			}
			_, err = io.WriteString(cmd.OutOrStdout(), findings.Verdict())
			return verdict(findings.Failed, err)
		},
	}
	addInputFlags(cmd, &spec)
	addRuleFlags(cmd, &spec)
	addFindingFlags(cmd, &spec)
	return cmd
}
