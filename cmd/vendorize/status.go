package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

func newStatusCommand() *cobra.Command {
	var spec config.Spec
	cmd := &cobra.Command{
		Use:   "status SOURCE...",
		Short: "Print the kubectl commands that restore relocated statuses",
		Long: `Print a kubectl patch command, quoted for a POSIX shell, for each object that has its status
in the vendorize.dev/status annotation. Run them once, after the objects are created: they
merge into whatever status is there, in kubectl's current context.`,
		Example: `  vendorize fetch devices.yaml --status relocate -o relocated.yaml
  vendorize status relocated.yaml --with crds.yaml`,
		Args: needSources,
		RunE: func(cmd *cobra.Command, args []string) error {
			input, err := fetchInput(cmd, spec, args)
			if err != nil {
				return err
			}
			script, findings, err := pipeline.StatusScript(input)
			if err != nil {
				return err
			}
			if !findings.Failed {
				if _, err := io.WriteString(cmd.OutOrStdout(), script); err != nil {
					return err
				}
			}
			return verdict(findings.Failed, findings.Write(cmd.ErrOrStderr(), ""))
		},
	}
	addInputFlags(cmd, &spec)
	return cmd
}
