-- Creates the table merge_steps in the current database: one row for each step in a ledger.
-- Run install.hql first, here and in each session that uses the table.
--   merge.ledger  the ledger's folder, such as hdfs:///apps/ledger
-- Dropping the table keeps the records. docs/guides/reruns.md explains the columns.

CREATE EXTERNAL TABLE IF NOT EXISTS merge_steps (
  run STRING, step STRING, state STRING, target STRING,
  source_rows BIGINT, copies_collapsed BIGINT,
  inserted BIGINT, updated BIGINT, unchanged BIGINT, deleted BIGINT, suppressed BIGINT,
  started_at TIMESTAMP, recorded_at TIMESTAMP,
  user_name STRING, query_id STRING, transaction_id BIGINT,
  digest STRING, fingerprint STRING, rejected BIGINT, code STRING)
STORED BY 'org.hivemerge.ledger.LedgerStorageHandler'
LOCATION '${hivevar:merge.ledger}';
