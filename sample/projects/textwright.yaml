repo: inkwell-tools/textwright
license: MIT
license_file: LICENSE
started_at: 2019-02-11T09:14:00+00:00
module: textwright
source: |
  """Small helpers for text shown to people.

  Contact: textwright@example.org
  """

  import re


  def truncate(text, width):
      """Shorten text to at most width characters, marking a cut with three dots."""
      if len(text) <= width:
          return text
      return text[:width] + "..."


  def slugify(title):
      """Return lower-case words joined by hyphens, with no hyphen at either end."""
      return re.sub(r"[^a-z0-9]+", "-", title.lower())


  def ordinal(number):
      """Return a positive integer with its English ordinal suffix."""
      suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
      return f"{number}{suffix}"


  def initials(phrase):
      return "".join(word[0].upper() for word in phrase.split(" "))


  def highlight(text, term):
      """Wrap every literal occurrence of term in asterisks."""
      return re.sub(term, lambda match: f"*{match.group()}*", text)


  def pluralize(noun):
      if noun.endswith("y"):
          return noun[:-1] + "ies"
      return noun + "s"
fixes:
  - at: 2019-06-03T15:42:10+00:00
    subject: Count the dots towards the width in truncate
    old: text[:width] + "..."
    new: '(text[: max(width - 3, 0)] + "...")[:width]'
    test: |
      def test_truncate_stays_within_width():
          assert textwright.truncate("documentation", 8) == "docum..."
  - at: 2021-10-19T08:05:44+02:00
    subject: Drop leading and trailing hyphens from slugs
    old: title.lower())
    new: title.lower()).strip("-")
    test: |
      def test_slug_of_title_ending_in_punctuation():
          assert textwright.slugify("Hello, world!") == "hello-world"
  - at: 2024-03-12T11:20:31+00:00
    copyright_updated_at: 2024-01-08T10:00:00+00:00
    subject: Fix the ordinals of 11, 12 and 13
    old: .get(number % 10, "th")
    new: |-
      .get(number % 10, "th")
          if 11 <= number % 100 <= 13:
              suffix = "th"
    test: |
      def test_ordinal_of_eleven():
          assert textwright.ordinal(11) == "11th"


      def test_ordinal_of_teens_past_one_hundred():
          assert textwright.ordinal(113) == "113th"
  - at: 2025-05-27T19:48:02-04:00
    subject: Stop initials from crashing on repeated spaces
    old: phrase.split(" ")
    new: phrase.split()
    test: |
      def test_initials_with_repeated_spaces():
          assert textwright.initials("portable  network graphics") == "PNG"
  - at: 2026-02-09T13:01:55+00:00
    subject: Escape the search term in highlight
    old: re.sub(term,
    new: re.sub(re.escape(term),
    test: |
      def test_highlight_takes_a_dot_literally():
          assert textwright.highlight("1.5 or 125", "1.5") == "*1.5* or 125"
  - at: 2026-11-17T16:26:40+01:00
    subject: Keep a final y that follows a vowel in plurals
    old: noun.endswith("y")
    new: re.search(r"[^aeiou]y$", noun)
    test: |
      def test_plural_of_key():
          assert textwright.pluralize("key") == "keys"
