repo: folio-web/pageturn
license: MIT
license_file: LICENSE.txt
started_at: 2016-08-15T13:40:00+00:00
module: pageturn
source: |
  """Pagination of result lists."""


  def page_count(total, per_page):
      """Return the fewest pages that hold total items."""
      return total // per_page + 1
fixes:
  - at: 2016-10-24T16:11:52+00:00
    subject: Drop the empty page after an exact multiple
    old: total // per_page + 1
    new: (total + per_page - 1) // per_page
    test: |
      def test_exact_multiple():
          assert pageturn.page_count(40, 20) == 2
