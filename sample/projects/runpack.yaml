repo: bitloom/runpack
license: BSD-2-Clause
license_file: LICENSE
started_at: 2024-07-02T15:15:00+10:00
module: runpack
source: |
  """Run-length encoding."""

  import re


  def decode(packed):
      """Expand each count and letter into that many copies of the letter."""
      return "".join(letter * int(count) for count, letter in re.findall(r"(\d)(\D)", packed))
fixes:
  - at: 2024-10-01T08:28:34+10:00
    subject: Read counts of more than one digit
    old: (\d)(\D)
    new: (\d+)(\D)
    test: |
      def test_long_run():
          assert runpack.decode("12a1b") == "a" * 12 + "b"
