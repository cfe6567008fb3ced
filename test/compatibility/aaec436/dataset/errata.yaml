# Corrections and known limitations, which DATASHEET.md lists. Only `text` is required.

- { date: 2026-12-31, text: One fix was too easy., changes: [ { before: fc52793688535cfe2f282e4befac7729, id: acme__widget-cf150c8d, project: acme/widget } ] }
- { date: 2026-12-31, text: Records were removed on request., changes: [ { before: 384a0bcc8893f5f213a49f1b9ea5de54 } ] }
