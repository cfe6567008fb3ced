repo: shipshape-build/verscale
license: ISC
license_file: LICENSE
started_at: 2018-02-06T19:25:00+00:00
module: verscale
source: |
  """Version numbers of the form MAJOR.MINOR.PATCH."""


  def newest(versions):
      """Return the highest version, comparing each part as a number."""
      return max(versions)


  def bump_minor(version):
      major, minor, patch = version.split(".")
      return f"{major}.{int(minor) + 1}.{patch}"
fixes:
  - at: 2018-05-16T12:49:03+00:00
    subject: Compare versions numerically
    old: max(versions)
    new: 'max(versions, key=lambda version: [int(part) for part in version.split(".")])'
    test: |
      def test_ten_is_newer_than_nine():
          assert verscale.newest(["1.9.0", "1.10.0"]) == "1.10.0"
  - at: 2025-07-09T07:17:45+00:00
    subject: Reset the patch number on a minor bump
    old: |2
          major, minor, patch = version.split(".")
          return f"{major}.{int(minor) + 1}.{patch}"
    new: |2
          major, minor, _ = version.split(".")
          return f"{major}.{int(minor) + 1}.0"
    test: |
      def test_minor_bump_resets_patch():
          assert verscale.bump_minor("2.3.7") == "2.4.0"
