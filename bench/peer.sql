-- The headline figures in DuckDB. It takes no sha256, counts no fields, and finds addresses by one pattern.
-- duckdb.ts defines the view `records`.
CREATE MACRO mentions(text) AS
  if(contains(text, '@'), regexp_matches(text, '[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}'), false);

CREATE TEMP TABLE corpus AS
FROM records
SELECT id, fingerprint, repo, license, granularity, year(committed_at::TIMESTAMP) AS year,
  mentions(subject) OR mentions(source_before) OR mentions(source_after) AS has_address;

FROM corpus SELECT count() AS records, count(DISTINCT id) AS ids, count(DISTINCT fingerprint) AS fingerprints,
  count(DISTINCT repo) AS projects, count() FILTER (has_address) AS addresses;
FROM corpus SELECT license AS value, count() AS records GROUP BY value ORDER BY records DESC, value;
FROM corpus SELECT year AS value, count() AS records GROUP BY value ORDER BY value;
FROM corpus SELECT granularity AS value, count() AS records GROUP BY value;
FROM corpus SELECT repo AS value, count() AS records GROUP BY value ORDER BY records DESC LIMIT 10;
