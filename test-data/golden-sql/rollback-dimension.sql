
-- compare: Finding what db.tgt recorded from 2026-02-01 on
SET hive.acid.direct.insert.enabled=false;
SET hive.cbo.enable=true;
SET hive.io.sarg.cache.max.weight.mb=0;
SET hive.locks.max.partitions=200;
SET hive.mapjoin.hybridgrace.hashtable=false;
SET hive.merge.cardinality.check=false;
SET hive.stats.column.autogather=false;
SET hive.support.quoted.identifiers=column;
SET hive.tez.bigtable.minsize.semijoin.reduction=1;
SET hive.tez.dynamic.semijoin.reduction.multicolumn=false;
SET hive.tez.dynamic.semijoin.reduction.threshold=-1000000;
SET hive.vectorized.adaptor.suppress.evaluate.exceptions=false;
SET hive.vectorized.execution.ptf.enabled=false;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT, version_from DATE, version_to DATE, next_from DATE,
    next_to DATE, is_open BOOLEAN, keeps_stored BOOLEAN, event_order STRING,
    version_id BIGINT, cells BINARY, event_time DATE, key_digest STRING,
  `new_id` INT
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT, version_from DATE, version_to DATE, next_from DATE,
    next_to DATE, is_open BOOLEAN, keeps_stored BOOLEAN,
  `new_id` INT
) STORED AS ORC;

FROM (
  SELECT merge_rule('rule=rollback&rewrites=true&numbers_versions=true&type=DATE&open_end=9999-12-31&stores_starts=true&since=2026-02-01&backdates=true',
      named_struct('side', side, 'batch', batch, 'key_digest', key_digest, 'version_hash', version_hash,
      'version_from', version_from, 'version_to', version_to, 'version_id', version_id,
      'event_order', event_order, 'event_time', event_time),
      `new_id`)
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`)
  FROM (
    SELECT * FROM (
      SELECT t.`id` AS `new_id`,
        'target' AS side,
        CAST(NULL AS STRING) AS batch,
        row_hash128(t.`id`) AS key_digest,
        t.`row_hash` AS version_hash,
        t.`valid_from` AS version_from,
        t.`valid_to` AS version_to,
        t.`sk` AS version_id,
        CAST(NULL AS STRING) AS event_order,
        CAST(NULL AS DATE) AS event_time
      FROM `db`.`tgt` t
      UNION ALL
      SELECT CAST(NULL AS INT) AS `new_id`,
        'events' AS side,
        m.batch AS batch,
        m.key_digest AS key_digest,
        m.event_hash AS version_hash,
        CAST(NULL AS DATE) AS version_from,
        CAST(NULL AS DATE) AS version_to,
        CAST(NULL AS BIGINT) AS version_id,
        m.event_order AS event_order,
        m.event_time AS event_time
      FROM `db`.`tgt__events` m
      UNION ALL
      SELECT CAST(NULL AS INT) AS `new_id`,
        'erased' AS side,
        CAST(NULL AS STRING) AS batch,
        x.digest AS key_digest,
        CAST(NULL AS BIGINT) AS version_hash,
        CAST(NULL AS DATE) AS version_from,
        CAST(NULL AS DATE) AS version_to,
        CAST(NULL AS BIGINT) AS version_id,
        CAST(NULL AS STRING) AS event_order,
        CAST(NULL AS DATE) AS event_time
      FROM `db`.`tgt__erased` x
    ) sides
    CLUSTER BY key_digest
  ) clustered
) results
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    event_order, version_id, cells, event_time, key_digest, `new_id`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget', 'reject')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    `new_id`
  WHERE key_count IS NULL AND finding IN ('end', 'remove', 'probe')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- inspect: Finished

INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT finding, max(id), 0, 0, 0, NULL, NULL, NULL
FROM (
  SELECT 'stored_id' AS finding, 0L AS id
  UNION ALL
  SELECT 'stored_id' AS finding, t.`sk` AS id FROM `db`.`tgt` t
) ids
GROUP BY finding;

-- fetch: Finished
SET orc.compress=SNAPPY;
SET orc.dictionary.key.threshold=0;

ALTER TABLE `db`.`hive_merge_0000000000000001_edits` ADD COLUMNS (
  `new_name` STRING, `new_changed` DATE, `new_sk` BIGINT);

FROM (
  SELECT 'copy' AS edit, w.joins, w.next_from, w.next_to, w.is_open, w.keeps_stored,
    t.`row_hash` AS found_hash,
    t.`id` AS `new_id`, t.`name` AS `new_name`, t.`changed` AS `new_changed`,
      coalesce(w.version_id, 7L + w.id_number) AS `new_sk`
  FROM `db`.`tgt` t
  JOIN (
    SELECT *, row_number() OVER (PARTITION BY version_id ORDER BY `new_id`, next_from) AS id_number
    FROM `db`.`hive_merge_0000000000000001_wanted`
    WHERE edit IN ('add', 'copy')
  ) w ON t.`id` = w.`new_id`
    AND row_hash(t.`valid_from`, t.`valid_to`) = row_hash(w.version_from, w.version_to)
  WHERE w.edit = 'copy'
) fetched
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to, is_open, keeps_stored,
    `new_id`, `new_name`, `new_changed`, `new_sk`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

-- reserve: Noting the highest id in db.tgt__ids
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;
-- writes db.tgt__ids

CREATE TABLE IF NOT EXISTS `db`.`tgt__ids` (
  last_id BIGINT)
COMMENT 'The highest version id that each merge reserved'
STORED AS ORC TBLPROPERTIES (
  'hive_merge.format'='1',
  'transactional'='true',
  'transactional_properties'='default');

INSERT INTO `db`.`tgt__ids` SELECT 7L WHERE merge_phase('write') = 'finished';

-- note: Noting the rollback in the properties of db.tgt, so that no token skips the reload
RESET hive.acid.direct.insert.enabled;
RESET hive.cbo.enable;
RESET hive.io.sarg.cache.max.weight.mb;
RESET hive.locks.max.partitions;
RESET hive.mapjoin.hybridgrace.hashtable;
RESET hive.merge.cardinality.check;
RESET hive.tez.bigtable.minsize.semijoin.reduction;
RESET hive.tez.dynamic.semijoin.reduction.multicolumn;
RESET hive.tez.dynamic.semijoin.reduction.threshold;
RESET hive.vectorized.adaptor.suppress.evaluate.exceptions;

ALTER TABLE `db`.`tgt` SET TBLPROPERTIES ('hive_merge.rollback.0'='2026-02-01');

-- apply: Taking back 2 keys of db.tgt
SET hive.acid.direct.insert.enabled=false;
SET hive.cbo.enable=true;
SET hive.io.sarg.cache.max.weight.mb=0;
SET hive.locks.max.partitions=200;
SET hive.mapjoin.hybridgrace.hashtable=false;
SET hive.merge.cardinality.check=false;
SET hive.tez.bigtable.minsize.semijoin.reduction=1;
SET hive.tez.dynamic.semijoin.reduction.multicolumn=false;
SET hive.tez.dynamic.semijoin.reduction.threshold=-1000000;
SET hive.vectorized.adaptor.suppress.evaluate.exceptions=false;
-- writes db.tgt

MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_edits` e
ON t.`id` = e.`new_id`
  AND row_hash('version', t.`valid_from`, t.`valid_to`) = row_hash(e.joins, e.version_from, e.version_to)
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'copy', 'probe')
      AND t.`valid_from` <=> e.version_from
      AND t.`valid_to` <=> e.version_to),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit = 'remove' AND merge_phase('write') = 'finished'
  THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'copy', 'probe'),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit IN ('add', 'copy') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_id`, `new_name`, `new_changed`, e.version_hash, e.next_from, e.next_to, `new_sk`,
    e.is_open);

-- forget: Forgetting 2 events in db.tgt__events
-- writes db.tgt__events

MERGE INTO `db`.`tgt__events` m
USING (
  SELECT edit, key_digest, event_order, event_time, version_hash, cells
  FROM `db`.`hive_merge_0000000000000001_wanted`
  WHERE edit IN ('remember', 'forget')
) w
ON m.key_digest = w.key_digest
  AND m.event_order = w.event_order
  AND w.edit = 'forget'
WHEN MATCHED AND w.edit = 'forget' AND (m.event_order <> '' OR m.event_time = w.event_time) THEN DELETE
WHEN NOT MATCHED AND w.edit = 'remember' AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (w.key_digest, w.event_order, w.event_time, w.version_hash, '');

SELECT 2L AS `undone_keys`,
  2L AS `removed_rows`,
  2L AS `reopened_rows`,
  2L AS `forgotten_events`
WHERE merge_phase('report') = 'finished';
