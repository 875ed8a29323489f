package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"

	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

func newRulesCommand() *cobra.Command {
	var spec config.Spec
	cmd := &cobra.Command{
		Use:     "rules",
		Short:   "List the rules, with what each does and why",
		Example: "  vendorize rules\n  vendorize fetch operator.yaml --skip quantities",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := validateFlags(&spec); err != nil {
				return err
			}
			if spec.Report == "json" {
				return report.WriteJSON(cmd.OutOrStdout(), config.Rules())
			}
			const nameWidth, reasonWidth = 20, 78
			var b strings.Builder
			for _, rule := range config.Rules() {
				reason := strings.ReplaceAll(wordwrap.WrapString(rule.Reason, reasonWidth), "\n", "\n"+strings.Repeat(" ", nameWidth))
				fmt.Fprintf(&b, "%-*s%s\n", nameWidth, rule.Name, reason)
			}
			_, err := io.WriteString(cmd.OutOrStdout(), b.String())
			return err
		},
	}
	addChoice(cmd, &spec.Report, "Report", "`FORMAT` of the list")
	return cmd
}
