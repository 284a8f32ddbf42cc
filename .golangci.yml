version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - misspell
    - nolintlint
    - unconvert
  exclusions:
    presets: [std-error-handling]
    rules:
      # Crossplane's RBAC needs the old events API, and its reconcilers still return Requeue.
      - linters: [staticcheck]
        text: 'SA1019: .*(GetEventRecorderFor|Requeue)'

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
