version: v2
modules:
  - path: proto
    lint:
      use:
        - STANDARD
        - COMMENTS
    breaking:
      use:
        - FILE
  # The google/api annotations, which `make generate` copies from googleapis-common-protos.
  - path: .cache/protos
    lint:
      ignore:
        - .cache/protos
