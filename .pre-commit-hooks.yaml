- id: datasheet
  name: datasheet check
  description: Refuses a commit in which the datasheet, the attribution or the licence texts are stale.
  entry: datasheet check --staged
  language: node
  pass_filenames: false
  always_run: true
