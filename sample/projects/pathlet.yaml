repo: burrow-dev/pathlet
license: MIT
license_file: LICENCE
started_at: 2022-02-14T08:20:00+00:00
module: pathlet
source: |
  """String operations on POSIX paths."""


  def drop_suffix(name, suffix):
      """Return name without suffix, or unchanged when it ends otherwise."""
      return name.rstrip(suffix)


  def is_inside(path, folder):
      return path.startswith(folder)


  def extension(name):
      stem, dot, ending = name.rpartition(".")
      return ending if dot else ""
fixes:
  - at: 2022-04-25T18:33:41+01:00
    subject: Remove the suffix as a whole, not as a set of characters
    old: name.rstrip(suffix)
    new: "name[: len(name) - len(suffix)] if name.endswith(suffix) else name"
    test: |
      def test_stem_sharing_letters_with_suffix():
          assert pathlet.drop_suffix("happy.py", ".py") == "happy"
  - at: 2024-06-10T09:47:16+01:00
    subject: Compare whole path segments in is_inside
    old: path.startswith(folder)
    new: (path + "/").startswith(folder.rstrip("/") + "/")
    test: |
      def test_sibling_with_same_prefix_is_outside():
          assert not pathlet.is_inside("/srv/data-old/a", "/srv/data")
  - at: 2026-03-30T20:14:58+01:00
    subject: Report no extension for dotfiles
    old: ending if dot else
    new: ending if stem and dot else
    test: |
      def test_dotfile_has_no_extension():
          assert pathlet.extension(".profile") == ""
