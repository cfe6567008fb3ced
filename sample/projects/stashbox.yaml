repo: burrow-dev/stashbox
license: Apache-2.0
license_file: LICENSE
started_at: 2025-01-13T09:35:00-05:00
module: stashbox
source: |
  """A least-recently-used cache kept in an OrderedDict."""


  def get(cache, key):
      return cache[key]


  def put(cache, key, value, capacity):
      cache[key] = value
      cache.move_to_end(key)
      if len(cache) > capacity:
          cache.popitem(last=False)
fixes:
  - at: 2025-03-25T13:54:19-04:00
    subject: Mark an entry as recently used when it is read
    old: return cache[key]
    new: |-
      cache.move_to_end(key)
          return cache[key]
    test: |
      def test_read_entry_survives_eviction():
          from collections import OrderedDict

          cache = OrderedDict(a=1, b=2)
          stashbox.get(cache, "a")
          stashbox.put(cache, "c", 3, capacity=2)
          assert list(cache) == ["a", "c"]
