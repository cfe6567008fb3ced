repo: abacus-lab/tallystat
license: BSD-2-Clause
license_file: COPYING
started_at: 2017-03-01T09:00:00+01:00
module: tallystat
source: |
  # Questions and bug reports: tallystat-dev@example.com
  """Descriptive statistics."""


  def median(values):
      """Return the middle value, or the mean of the two middle values."""
      ordered = sorted(values)
      return ordered[len(ordered) // 2]


  def variance(values):
      """Return the unbiased sample variance of two or more values."""
      mean = sum(values) / len(values)
      return sum((value - mean) ** 2 for value in values) / len(values)


  def histogram(values, low, high, bins):
      counts = [0] * bins
      for value in values:
          counts[int((value - low) / (high - low) * bins)] += 1
      return counts
fixes:
  - at: 2017-09-12T14:27:50+02:00
    subject: Average the middle pair when the length is even
    old: return ordered[len(ordered) // 2]
    new: return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
    test: |
      def test_median_of_even_length():
          assert tallystat.median([4, 1, 3, 2]) == 2.5
  - at: 2020-10-30T11:52:14+01:00
    subject: Divide the sample variance by n - 1
    old: for value in values) / len(values)
    new: for value in values) / (len(values) - 1)
    test: |
      def test_variance_is_unbiased():
          assert tallystat.variance([2, 4, 6]) == 4
  - at: 2025-02-18T16:06:23+01:00
    subject: Put a value on the upper edge in the last bin
    old: int((value - low) / (high - low) * bins)
    new: min(int((value - low) / (high - low) * bins), bins - 1)
    test: |
      def test_histogram_includes_the_maximum():
          assert tallystat.histogram([0, 4, 10], 0, 10, 2) == [2, 1]
