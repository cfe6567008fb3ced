# Corrections and known limitations, which DATASHEET.md lists. Only `text` is required.

- { date: 2025-01-15, text: "One spec was wrong, and one record was a copy.", changes: [ { before: fcc5638d887fb39c4b6f5297ffb451d3, after: cc0991cbe20fcbab9367eb833bbcfe6f }, { before: 57741d8a1af3baf4ca9076f434dba9dc } ] }
- text: A test may pass for another reason than the fix.
- { date: 2026-12-26, text: Records were removed on request., changes: [ { before: d41d9a0d7cb2d442f5e3efab4610c227 } ] }
