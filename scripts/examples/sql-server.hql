-- Turns a change table of SQL Server into a source. Run merge.hql after this.
-- It expects customer_ct and lsn_time_mapping, which are copies of cdc.dbo_customer_CT and
-- cdc.lsn_time_mapping with the LSNs as BINARY, and the target customer
-- (id INT, name STRING, city STRING, row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP).
-- See docs/guides/change-feeds.md.

CREATE OR REPLACE VIEW sql_server_events AS
SELECT
  changes.id,
  changes.name,
  changes.city,
  commits.tran_end_time AS changed_at,
  changes.`__$start_lsn` AS lsn,
  changes.`__$command_id` AS command_id,
  changes.`__$operation` AS operation
FROM customer_ct changes
-- A change without a time stays in, so that the merge refuses it.
LEFT JOIN lsn_time_mapping commits ON commits.start_lsn = changes.`__$start_lsn`
-- 3 is the row before an update, in which unchanged large values are NULL.
WHERE changes.`__$operation` <> 3;

SET hivevar:merge.target=customer;
SET hivevar:merge.source=sql_server_events;
SET hivevar:merge.key=id;
SET hivevar:merge.scd=2;
-- If one command deletes (1) and inserts (2) a key, the insert comes last.
SET hivevar:merge.sequence=lsn, command_id, operation;
SET hivevar:merge.dated_by=changed_at;
SET hivevar:merge.delete_when=operation = 1;
