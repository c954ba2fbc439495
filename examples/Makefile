# Builds the stubs and the example of each language, with that language's own tool.
CACHE := $(abspath ../.cache/languages)
NPM := npm install --no-package-lock --no-audit --no-fund --loglevel=error
MVN := mvn --batch-mode --quiet

.PHONY: all go ts java rust

all: go ts java rust

go:
	cd ../gen/go && go build ./...
	cd go && go build -o $(CACHE)/go/ ./...

rust:
	cd rust && cargo build --quiet --target-dir $(CACHE)/cargo

# npm and Maven are slow to find that there is nothing to do.
ts: ts/dist/agent.js
java: java/target/soma-example-0.1.0.jar

TS_SOURCES := ../gen/ts/src ../clients/ts/src ../clients/ts/*.json ts/src ts/*.json
ts/dist/agent.js: $(shell find $(TS_SOURCES) -path "*/src/gen" -prune -o -type f -print)
	cd ../clients/ts && $(NPM)
	cd ts && $(NPM)

java/target/soma-example-0.1.0.jar: $(shell find ../gen/java/src ../gen/java/pom.xml java/src java/pom.xml)
	cd ../gen/java && $(MVN) install
	cd java && $(MVN) package
	touch $@

.DELETE_ON_ERROR:
