
-- rollback: Finding what db.tgt recorded from 2026-02-01 on
SET hive.cbo.enable=true;
SET hive.io.sarg.cache.max.weight.mb=0;
SET hive.locks.max.partitions=200;
SET hive.mapjoin.hybridgrace.hashtable=false;
SET hive.merge.cardinality.check=false;
SET hive.optimize.index.filter=false;
SET hive.stats.column.autogather=false;
SET hive.support.quoted.identifiers=column;
SET hive.tez.bigtable.minsize.semijoin.reduction=1;
SET hive.tez.dynamic.semijoin.reduction.multicolumn=false;
SET hive.tez.dynamic.semijoin.reduction.threshold=-1000000;
SET hive.vectorized.adaptor.suppress.evaluate.exceptions=false;
SET hive.vectorized.execution.enabled=false;
SET hive.vectorized.execution.ptf.enabled=false;
SET orc.compress=SNAPPY;
SET orc.dictionary.key.threshold=0;

-- copy
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_batch` STORED AS ORC AS
SELECT `new_id`, is_new, is_far_off, ended_rows + open_rows AS held_rows,
  later_rows + IF(is_new, ended_rows + open_rows, 0L) AS removed_rows,
  IF(is_new OR is_erased, 0L, ended_rows) AS reopened_rows,
  CAST(NULL AS DATE) AS next_to
FROM (
  SELECT k.*, false AS is_new, false AS is_erased
  FROM (
    SELECT t.`id` AS `new_id`,
      sum(IF(coalesce(t.`valid_from` >= DATE '2026-02-01', false), 1, 0)) AS later_rows,
      sum(IF(NOT coalesce(t.`valid_from` >= DATE '2026-02-01', false) AND IF(t.`valid_to` >= DATE '9999-12-31', NULL, t.`valid_to`) >= DATE '2026-02-01', 1, 0)) AS ended_rows,
      sum(IF(NOT coalesce(t.`valid_from` >= DATE '2026-02-01', false) AND IF(t.`valid_to` >= DATE '9999-12-31', NULL, t.`valid_to`) IS NULL, 1, 0)) AS open_rows,
      false AS is_far_off
    FROM `db`.`tgt` t
    WHERE NOT (t.`id` IS NULL)
    GROUP BY t.`id`
  ) k
) marked
WHERE later_rows > 0 OR is_new OR (ended_rows > 0 AND NOT is_erased);

-- rollback_count: Counting it

-- create_summary
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

-- count
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT finding, found, 0, 0, 0, NULL, NULL, NULL
FROM (
  SELECT stack(7, 'counted', 1L,
    'undone_keys', `undone_keys`, 'removed_rows', `removed_rows`,
    'reopened_rows', `reopened_rows`, 'forgotten_events', `forgotten_events`,
    'tangled_keys', `tangled_keys`, 'far_off_keys', `far_off_keys`) AS (finding, found)
  FROM (
    SELECT sum(`undone_keys`) AS `undone_keys`, sum(`removed_rows`) AS `removed_rows`,
      sum(`reopened_rows`) AS `reopened_rows`, sum(`forgotten_events`) AS `forgotten_events`,
      sum(`tangled_keys`) AS `tangled_keys`, sum(`far_off_keys`) AS `far_off_keys`
    FROM (
      SELECT 1 AS undone_keys, removed_rows, reopened_rows, 0 AS forgotten_events,
        IF(reopened_rows > 0 AND held_rows > 1, 1, 0) AS tangled_keys, IF(is_far_off, 1, 0) AS far_off_keys
      FROM `db`.`hive_merge_0000000000000001_batch`
    ) sides
  ) totals
) counted;

-- rollback_reserve: No ids to reserve

-- rollback_note: Noting the rollback in the properties of db.tgt, so that no token skips the reload

-- note_rollback
ALTER TABLE `db`.`tgt` SET TBLPROPERTIES ('hive_merge.rollback.0'='2026-02-01');

-- rollback_apply: Taking back 2 keys of db.tgt
RESET hive.optimize.index.filter;
RESET hive.vectorized.execution.enabled;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.vectorized.execution.mapjoin.native.enabled=false;

-- apply writes db.tgt
MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON t.`id` = e.`new_id`
WHEN MATCHED AND (e.is_new OR coalesce(t.`valid_from` >= DATE '2026-02-01', false)) AND merge_phase('write') = 'finished' THEN DELETE
WHEN MATCHED AND (e.reopened_rows > 0 AND NOT coalesce(t.`valid_from` >= DATE '2026-02-01', false) AND IF(t.`valid_to` >= DATE '9999-12-31', NULL, t.`valid_to`) >= DATE '2026-02-01') AND merge_phase('write') = 'finished'
  THEN UPDATE SET `valid_to` = coalesce(e.next_to, CAST(DATE '9999-12-31' AS DATE));

-- rollback_forget: Forgetting 2 events in db.tgt__events
RESET hive.stats.column.autogather;
SET hive.optimize.index.filter=false;

-- report
SELECT 2L AS undone_keys,
  2L AS removed_rows,
  2L AS reopened_rows,
  2L AS forgotten_events
WHERE merge_phase('report') = 'finished';

-- forget writes db.tgt__events
MERGE INTO `db`.`tgt__events` m
USING `db`.`hive_merge_0000000000000001_events` e
ON m.key_digest = e.key_digest
  AND m.event_order = e.event_order
WHEN MATCHED AND (m.event_order <> '' OR m.event_time >= DATE '2026-02-01') AND merge_phase('write') = 'finished'
  THEN DELETE;
