version: "2"
run:
  timeout: 15m
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, revive, unconvert, unparam]
  settings:
    errcheck:
      # A failed write to standard error has nowhere to be reported.
      exclude-functions: [fmt.Fprintln, fmt.Fprintf]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
