package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/review"
)

func newDiffCommand() *cobra.Command {
	var spec config.Spec
	var format string
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Review a vendor's upgrade",
		Long: `Normalize two sources and review the difference, the most dangerous first: objects, CRD
versions and fields, and what Terraform will do. With --with, also which of your own resources
the new CRDs would reject or prune. It exits with 1 if anything breaks.`,
		Example: `  vendorize diff v1/operator.yaml v2/operator.yaml
  vendorize diff v1/ v2/ --with mine/ --format markdown`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("name two sources, the old and the new; see `vendorize diff --help`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := validateChoice("format", format, review.Formats); err != nil {
				return err
			}
			both, err := fetchInput(cmd, spec, args)
			if err != nil {
				return err
			}
			old, next := both, both
			old.Sources, next.Sources = both.Sources[:1], both.Sources[1:]
			result, err := review.Upgrade(old, next)
			if err != nil {
				return err
			}
			return verdict(result.Breaking, result.Write(cmd.OutOrStdout(), format))
		},
	}
	addReviewFormatFlag(cmd, "format", &format)
	addReviewFormatFlag(cmd, "report", &format)
	cmd.Flags().Lookup("report").Usage = "the same as --format"
	addInputFlags(cmd, &spec)
	addRuleFlags(cmd, &spec)
	addRewriteFlags(cmd, &spec)
	return cmd
}

func addReviewFormatFlag(cmd *cobra.Command, name string, format *string) {
	cmd.Flags().StringVar(format, name, review.Formats[0], "form of the review: "+strings.Join(review.Formats, ", "))
	complete(cmd, name, review.Formats)
}
