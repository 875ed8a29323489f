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
		Long: `Print the kubectl commands that put back the statuses which "fetch --status relocate" moved into
the annotation vendorize.dev/status. The commands are quoted for a POSIX shell, and use kubectl's
current context. Run them only once, after you have created the objects, since they overwrite
the same fields in the live status.`,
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
