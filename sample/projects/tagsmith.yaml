repo: inkwell-tools/tagsmith
license: MIT
license_file: LICENSE
started_at: 2021-04-05T10:30:00+00:00
module: tagsmith
source: |
  """Build fragments of HTML."""


  def escape(text):
      """Replace ampersands and angle brackets with HTML entities, once each."""
      return text.replace("<", "&lt;").replace(">", "&gt;").replace("&", "&amp;")


  def attribute(name, value):
      quoted = escape(str(value))
      return f'{name}="{quoted}"'


  def attributes(values):
      """Render a mapping as attributes, leaving out those whose value is None."""
      return " ".join(attribute(name, value) for name, value in values.items() if value)
fixes:
  - at: 2021-05-14T13:18:05+00:00
    subject: Escape ampersands before angle brackets
    old: .replace("<", "&lt;").replace(">", "&gt;").replace("&", "&amp;")
    new: .replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    test: |
      def test_brackets_are_escaped_once():
          assert tagsmith.escape("<b>") == "&lt;b&gt;"
  - at: 2024-11-04T17:44:29+00:00
    subject: Escape double quotes in attribute values
    old: escape(str(value))
    new: escape(str(value)).replace('"', "&quot;")
    test: |
      def test_quote_in_attribute():
          assert tagsmith.attribute("title", '12" disc') == 'title="12&quot; disc"'
  - at: 2026-07-21T12:10:33+00:00
    subject: Keep attributes that are zero or empty
    old: values.items() if value)
    new: values.items() if value is not None)
    test: |
      def test_zero_attribute_is_kept():
          assert tagsmith.attributes({"tabindex": 0, "id": None}) == 'tabindex="0"'
