# yaml-language-server: $schema=dist/datasheet.schema.json
dataset:
  name: the corpus-datasheet sample
  creator: The corpus-datasheet contributors
  license: MIT

outputs: { croissant: true, citation: true, charts: true }
embed: [README.md]

labels:
  source: model
  review: No person has reviewed them. The test suite runs every record's tests on both of its commits.

promises:
  unique: true
  appendOnly: true
  noAuthorMetadata: true
  noDoctests: true

claims:
  spread:
    text: No project supplies as much as a quarter of the records.
    when: concentration.top1.share < 0.25
  noAddresses:
    text: The only email addresses in it are placeholders.
    when: emails.records == 0 && emails.placeholders > 0
