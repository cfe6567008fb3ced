# yaml-language-server: $schema=../../dist/datasheet.schema.json
dataset:
  name: the seeded bugs example
  creator: The corpus-datasheet contributors
  license: MIT

corpus: { dev: dev.jsonl, test: test.jsonl }

outputs: { attribution: false }

labels:
  source: model
  review: No person has reviewed them. The test suite of corpus-datasheet runs the tests of every record that has some.

promises:
  unique: true
  disjointSplits: module

custom:
  modules:
    by: role.module
