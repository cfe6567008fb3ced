repo: loopcraft/spanset
license: ISC
license_file: COPYING
started_at: 2026-04-14T10:50:00+00:00
module: spanset
source: |
  """Closed intervals as (start, end) pairs."""


  def merge(spans):
      merged = []
      for start, end in sorted(spans):
          if merged and start <= merged[-1][1]:
              merged[-1] = (merged[-1][0], end)
          else:
              merged.append((start, end))
      return merged
fixes:
  - at: 2026-10-05T17:39:08+00:00
    subject: Keep the outer end when one span contains another
    old: (merged[-1][0], end)
    new: (merged[-1][0], max(merged[-1][1], end))
    test: |
      def test_nested_span():
          assert spanset.merge([(1, 10), (2, 3)]) == [(1, 10)]
