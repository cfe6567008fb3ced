repo: abacus-lab/centwise
license: MIT
license_file: LICENSE
started_at: 2023-06-12T11:10:00+02:00
module: centwise
source: |
  """Money as whole cents."""


  def split_evenly(cents, ways):
      """Divide an amount into shares that differ by at most a cent and add up to it."""
      return [cents // ways] * ways


  def format_amount(cents):
      units, rest = divmod(cents, 100)
      return f"{units}.{rest:02d}"
fixes:
  - at: 2023-08-29T09:58:22+02:00
    subject: Hand out the remainder when splitting an amount
    old: return [cents // ways] * ways
    new: |-
      share, extra = divmod(cents, ways)
          return [share + 1] * extra + [share] * (ways - extra)
    test: |
      def test_no_cent_is_lost():
          assert centwise.split_evenly(100, 3) == [34, 33, 33]
  - at: 2026-09-08T14:36:11+02:00
    subject: Format negative amounts without rounding down
    old: |2
          units, rest = divmod(cents, 100)
          return f"{units}.{rest:02d}"
    new: |2
          sign = "-" if cents < 0 else ""
          units, rest = divmod(abs(cents), 100)
          return f"{sign}{units}.{rest:02d}"
    test: |
      def test_negative_amount():
          assert centwise.format_amount(-125) == "-1.25"
