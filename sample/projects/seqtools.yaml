repo: loopcraft/seqtools
license: BSD-3-Clause
license_file: LICENSE.txt
started_at: 2016-01-18T17:45:00-08:00
module: seqtools
source: |
  """Recipes for lists."""


  def windows(items, size):
      """Return every run of size consecutive items."""
      return [items[start : start + size] for start in range(len(items) - size)]


  def unique(items, seen=set()):
      """Return items in order, leaving out repeats and anything in seen."""
      kept = []
      for item in items:
          if item not in seen:
              seen.add(item)
              kept.append(item)
      return kept


  def tail(items, count):
      """Return the last count items."""
      return items[-count:]


  def grid(rows, columns, fill=None):
      return [[fill] * columns] * rows
fixes:
  - at: 2016-04-07T21:03:26-07:00
    subject: Include the last window
    old: range(len(items) - size)
    new: range(len(items) - size + 1)
    test: |
      def test_windows_reach_the_end():
          assert seqtools.windows([1, 2, 3], 2) == [[1, 2], [2, 3]]
  - at: 2018-11-23T10:37:12-08:00
    subject: Stop unique from remembering earlier calls
    old: |
      def unique(items, seen=set()):
          """Return items in order, leaving out repeats and anything in seen."""
    new: |
      def unique(items, seen=()):
          """Return items in order, leaving out repeats and anything in seen."""
          seen = set(seen)
    test: |
      def test_unique_calls_are_independent():
          seqtools.unique(["a"])
          assert seqtools.unique(["a", "b", "a"]) == ["a", "b"]
  - at: 2023-12-31T20:15:00-08:00
    subject: Return nothing from tail when count is zero
    old: items[-count:]
    new: items[max(len(items) - count, 0) :]
    test: |
      def test_tail_of_zero():
          assert seqtools.tail([1, 2, 3], 0) == []
  - at: 2026-05-06T08:22:47-07:00
    subject: Give each row of a grid its own list
    old: "[[fill] * columns] * rows"
    new: "[[fill] * columns for _ in range(rows)]"
    test: |
      def test_grid_rows_are_independent():
          cells = seqtools.grid(2, 2, 0)
          cells[0][0] = 1
          assert cells[1] == [0, 0]
