repo: knobworks/envsheet
license: Apache-2.0
license_file: LICENSE.txt
started_at: 2023-01-09T14:00:00+00:00
module: envsheet
source: |
  """Read settings written as KEY=VALUE."""


  def parse_line(line):
      """Split a line into its key and value; the value may hold any character."""
      key, value = line.split("=")
      return key.strip(), value.strip()


  def with_defaults(settings, defaults):
      defaults.update(settings)
      return defaults
fixes:
  - at: 2023-05-22T10:41:07+00:00
    subject: Allow an equals sign inside a value
    old: line.split("=")
    new: line.split("=", 1)
    test: |
      def test_value_with_equals_sign():
          assert envsheet.parse_line("FLAGS=--level=2") == ("FLAGS", "--level=2")
  - at: 2025-11-03T15:29:36+00:00
    subject: Leave the caller's defaults unchanged when merging
    old: |2
          defaults.update(settings)
          return defaults
    new: |2
          return {**defaults, **settings}
    test: |
      def test_defaults_are_not_modified():
          defaults = {"MODE": "dev"}
          envsheet.with_defaults({"MODE": "live"}, defaults)
          assert defaults == {"MODE": "dev"}
