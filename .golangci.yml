version: "2"
run:
  build-tags: [cadical]
linters:
  default: standard
  enable: [errorlint, misspell, revive, unconvert, unparam, wastedassign]
  settings:
    misspell:
      locale: UK
      mode: restricted
  exclusions:
    presets: [std-error-handling]
