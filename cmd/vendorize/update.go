package main

import (
	"github.com/spf13/cobra"

	"github.com/vendorize/vendorize/internal/project"
	"github.com/vendorize/vendorize/internal/project/review"
)

func newUpdateCommand() *cobra.Command {
	options := projectOptions{run: project.Run{Mode: project.Update}}
	cmd := &cobra.Command{
		Use:   "update [NAME...]",
		Short: "Move the pins, print the upgrade review, and regenerate",
		Long: `Fetch each source afresh, and print a review of how the result differs from the output that
was written last time. Then regenerate the output and move the pins in vendorize.lock.

It exits with 0 once it has written, even if the review has breaking changes. To fail a pull
request on such a change, run "vendorize diff --base REV".`,
		Example: `  vendorize update
  vendorize update operator --format markdown > review.md`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := validateChoice("format", options.run.ReviewFormat, review.Formats); err != nil {
				return err
			}
			return options.execute(cmd, args)
		},
	}
	options.addFlags(cmd)
	addReviewFormatFlag(cmd, "format", &options.run.ReviewFormat)
	return cmd
}
