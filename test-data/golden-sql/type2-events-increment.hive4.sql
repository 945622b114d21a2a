-- fingerprint 1b767d0a18e3d69142d2425890bc8c2a
-- watches [db.tgt, db.tgt__erased (new), db.tgt__events]

-- prepare: Merging db.src into db.tgt as type 2
SET hive.acid.direct.insert.enabled=false;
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

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_batch` STORED AS ORC AS
SELECT s.`city` AS `new_city`, s.`id` AS `new_id`, s.`name` AS `new_name`,
    s.`changed` AS `new_changed`,
  merge_order(CAST(s.`changed` AS TIMESTAMP)) AS event_order,
  CAST(CAST(s.`changed` AS TIMESTAMP) AS DATE) AS event_time,
  merge_loss(
    'partition column city STRING', s.`city`, IF(length(s.`city`) = 0, NULL, s.`city`),
    'column changed DATE', s.`changed`, s.`changed`,
    'column changed TIMESTAMP', s.`changed`, CAST(s.`changed` AS TIMESTAMP)) AS loss
FROM `db`.`src` s;

-- gather: Looking up the keys of db.src
RESET hive.optimize.index.filter;
RESET hive.vectorized.execution.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_target` STORED AS ORC AS
SELECT t.`id` AS `new_id`,
  'target' AS side,
  coalesce(CAST(t.`city` AS STRING), '') AS partition_name,
  row_hash128(t.`id`) AS key_digest,
  t.`row_hash` AS version_hash,
  t.`valid_from` AS version_from,
  t.`valid_to` AS version_to
FROM `db`.`tgt` t
LEFT SEMI JOIN (
  SELECT s.`new_id` AS `new_id` FROM `db`.`hive_merge_0000000000000001_batch` s
) b ON t.`id` = b.`new_id`;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_events` STORED AS ORC AS
SELECT 'events' AS side,
  m.batch AS batch,
  m.key_digest AS key_digest,
  m.event_hash AS version_hash,
  m.event_order AS event_order,
  m.event_time AS event_time
FROM `db`.`tgt__events` m
LEFT SEMI JOIN (
  SELECT row_hash128(s.`new_id`) AS key_digest FROM `db`.`hive_merge_0000000000000001_batch` s
) k ON m.key_digest = k.key_digest;

-- compare: Comparing db.src with db.tgt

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
  SELECT merge_rule('rule=merge&type=DATE&stores_starts=true&any_version=true&sequence=true&oldest=N499168463%3A.',
      named_struct('side', side, 'partition_name', partition_name, 'batch', batch, 'loss', loss,
      'key_digest', key_digest, 'version_hash', version_hash, 'version_from', version_from,
      'version_to', version_to, 'event_order', event_order, 'event_time', event_time),
      `new_id`)
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`)
  FROM (
    SELECT * FROM (
      SELECT s.`new_id` AS `new_id`,
        'source' AS side,
        concat_ws('\001', coalesce(CAST(s.`new_city` AS STRING), '')) AS partition_name,
        CAST(NULL AS STRING) AS batch,
        s.loss AS loss,
        row_hash128(s.`new_id`) AS key_digest,
        merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
          s.`new_name`)) AS version_hash,
        CAST(NULL AS DATE) AS version_from,
        CAST(NULL AS DATE) AS version_to,
        s.event_order AS event_order,
        s.event_time AS event_time
      FROM `db`.`hive_merge_0000000000000001_batch` s
      UNION ALL
      SELECT `new_id`,
        side,
        partition_name,
        CAST(NULL AS STRING) AS batch,
        CAST(NULL AS STRING) AS loss,
        key_digest,
        version_hash,
        version_from,
        version_to,
        CAST(NULL AS STRING) AS event_order,
        CAST(NULL AS DATE) AS event_time
      FROM `db`.`hive_merge_0000000000000001_target`
      UNION ALL
      SELECT CAST(NULL AS INT) AS `new_id`,
        side,
        CAST(NULL AS STRING) AS partition_name,
        batch,
        CAST(NULL AS STRING) AS loss,
        key_digest,
        version_hash,
        CAST(NULL AS DATE) AS version_from,
        CAST(NULL AS DATE) AS version_to,
        event_order,
        event_time
      FROM `db`.`hive_merge_0000000000000001_events`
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

-- fetch: The batch passed all checks. Reading 2 new or changed rows
SET orc.compress=SNAPPY;
SET orc.dictionary.key.threshold=0;

ALTER TABLE `db`.`hive_merge_0000000000000001_edits` ADD COLUMNS (
  `new_city` STRING, `new_name` STRING, `new_changed` DATE);

FROM (
  SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY `new_id`, next_from) AS copy_number
    FROM (
      SELECT 'add' AS edit, w.joins, w.next_from, w.next_to, w.is_open, w.keeps_stored,
        merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
          s.`new_name`)) AS found_hash,
        s.`new_id` AS `new_id`, s.`new_city` AS `new_city`, s.`new_name` AS `new_name`,
          s.`new_changed` AS `new_changed`
      FROM `db`.`hive_merge_0000000000000001_batch` s
      JOIN `db`.`hive_merge_0000000000000001_wanted` w ON s.`new_id` = w.`new_id`
        AND s.event_order = w.event_order
      WHERE w.edit = 'add'
    ) copies
  ) numbered
  WHERE copy_number = 1
) fetched
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to, is_open, keeps_stored,
    `new_id`, `new_city`, `new_name`, `new_changed`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

FROM (
  SELECT 'copy' AS edit, w.joins, w.next_from, w.next_to, w.is_open, w.keeps_stored,
    t.`row_hash` AS found_hash,
    t.`id` AS `new_id`, t.`city` AS `new_city`, t.`name` AS `new_name`,
      t.`changed` AS `new_changed`
  FROM `db`.`tgt` t
  JOIN `db`.`hive_merge_0000000000000001_wanted` w ON t.`id` = w.`new_id`
    AND row_hash(t.`valid_from`, t.`valid_to`) = row_hash(w.version_from, w.version_to)
  WHERE w.edit = 'copy'
) fetched
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to, is_open, keeps_stored,
    `new_id`, `new_city`, `new_name`, `new_changed`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

-- remember: Recording 2 new events in db.tgt__events
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;
-- writes db.tgt__events

INSERT INTO `db`.`tgt__events`
SELECT w.key_digest, w.event_order, w.event_time, w.version_hash, 'db.src as merged at 1970-01-01T00:00:00Z'
FROM `db`.`hive_merge_0000000000000001_wanted` w
WHERE w.edit = 'remember' AND merge_phase('write') = 'finished';

-- apply: Writing 3 keys to db.tgt
SET hive.stats.column.autogather=false;
-- writes db.tgt

MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_edits` e
ON t.`id` = e.`new_id`
  AND row_hash('version', t.`valid_from`, t.`valid_to`) = row_hash(e.joins, e.version_from, e.version_to)
  AND (merge_phase('concurrent_writes') = 'found' OR t.`city` IN ('oslo'))
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'copy', 'probe')
      AND t.`row_hash` = e.version_hash
      AND t.`valid_from` <=> e.version_from
      AND t.`valid_to` <=> e.version_to),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit <> 'remove' AND merge_phase('write') = 'finished'
  THEN UPDATE SET `valid_to` = e.next_to
WHEN MATCHED AND e.edit = 'remove' AND merge_phase('write') = 'finished' THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'copy', 'probe'),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit IN ('add', 'copy') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_id`, `new_name`, `new_changed`, e.version_hash, e.next_from, e.next_to, `new_city`);

-- prune: Finished
SET hive.vectorized.execution.ptf.enabled=false;
-- may write db.tgt__events

ALTER TABLE `db`.`tgt__events` SET TBLPROPERTIES ('hive_merge.oldest_event'='1969-01-01');

DELETE FROM `db`.`tgt__events` WHERE event_time < DATE '1969-01-01' AND merge_phase('write') = 'finished';

-- verify: Finished

SELECT 6L AS `source_rows`,
  3L AS `copies_collapsed`,
  1L AS `inserted`,
  1L AS `updated`,
  0L AS `unchanged`,
  1L AS `deleted`,
  0L AS `suppressed`,
  0L AS `rejected`
WHERE merge_phase('report') = 'finished';
