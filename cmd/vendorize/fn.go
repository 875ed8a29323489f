package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vendorize/vendorize/fn"
)

func newFnCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "fn",
		Short: "Run as a KRM function, under kustomize or kpt",
		Long: `Run as a KRM function: read a ResourceList from standard input, and write the result to standard
output. The function's configuration is a Bundle. If the Bundle has sources, the function adds
their objects too.

kustomize silently skips the function unless you pass both of the flags in the example.`,
		Example: `  kustomize build --enable-alpha-plugins --enable-exec .`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if term.IsTerminal(int(os.Stdin.Fd())) {
				return errors.New("fn reads a ResourceList from standard input; see `vendorize fn --help`")
			}
			function := fn.Function{Client: newCachingClient(cmd), Log: cmd.ErrOrStderr()}
			err := function.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
			if errors.Is(err, fn.ErrFindings) {
				return errFindings
			}
			return err
		},
	}
}
