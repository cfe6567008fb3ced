repo: prism-forge/huekit
license: BSD-3-Clause
license_file: LICENSE
started_at: 2024-01-22T10:05:00+09:00
module: huekit
source: |
  """Colour conversions."""


  def to_hex(red, green, blue):
      """Return a colour as a hash sign and six hexadecimal digits."""
      return f"#{red:x}{green:x}{blue:x}"


  def hue_distance(first, second):
      return abs(first - second) % 360
fixes:
  - at: 2024-04-18T18:21:39+09:00
    subject: Pad each channel to two digits
    old: "{red:x}{green:x}{blue:x}"
    new: "{red:02x}{green:02x}{blue:02x}"
    test: |
      def test_dark_channels_are_padded():
          assert huekit.to_hex(0, 10, 255) == "#000aff"
  - at: 2026-06-12T11:03:27+09:00
    subject: Measure hue distance the short way round the wheel
    old: abs(first - second) % 360
    new: min((first - second) % 360, (second - first) % 360)
    test: |
      def test_hue_distance_across_zero():
          assert huekit.hue_distance(350, 10) == 20
