-- fingerprint 38131980367da310001372de2437353b
-- watches [db.tgt, db.tgt__erased (new), db.tgt__events]

-- prepare: Merging db.src into db.tgt as type 1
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
SELECT s.`city` AS `new_city`, s.`id` AS `new_id`, s.`name` AS `new_name`,
    s.`changed` AS `new_changed`,
  merge_order(s.`changed`) AS event_order,
  CAST(NULL AS BIGINT) AS event_time,
  merge_loss(
    'partition column city STRING', s.`city`, IF(length(s.`city`) = 0, NULL, s.`city`),
    'column changed DATE', s.`changed`, s.`changed`) AS loss
FROM `db`.`src` s;

-- gather: Looking up the keys of db.src
RESET hive.vectorized.execution.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

-- gather_events
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_events` STORED AS ORC AS
SELECT k.`new_id` AS `new_id`,
  CAST(NULL AS BIGINT) AS source_hash,
  CAST(NULL AS BIGINT) AS stored_hash,
  CAST(NULL AS BIGINT) AS stored_from,
  CAST(NULL AS BIGINT) AS stored_to,
  CAST(NULL AS STRING) AS loss,
  m.event_hash AS event_hash,
  m.event_time AS event_time,
  m.event_order AS event_order,
  m.batch AS event_batch,
  CAST(NULL AS STRING) AS goes_to,
  CAST(NULL AS BOOLEAN) AS covered
FROM `db`.`tgt__events` m
JOIN (
  SELECT DISTINCT `new_id` FROM (
    SELECT s.`new_id` AS `new_id` FROM `db`.`hive_merge_0000000000000001_batch` s
    UNION ALL
    SELECT t.`id` AS `new_id` FROM `db`.`tgt` t
    WHERE true
  ) repeated
) k ON m.key_digest = row_hash128(k.`new_id`);

-- judge: Comparing db.src with db.tgt

-- create_summary
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

-- create_wanted
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from BIGINT, version_to BIGINT, next_from BIGINT, next_to BIGINT,
  event_order STRING,
  `new_id` INT
) STORED AS ORC;

-- create_edits
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from BIGINT, version_to BIGINT, next_from BIGINT, next_to BIGINT,
  `new_id` INT
) STORED AS ORC;

-- judge
FROM (
  SELECT merge_verdict(named_struct(
      'scd', 1, 'absence', 'O.~', 'oldest', 'N499168463:.', 'source_rows', source_rows,
      'least_hash', least_hash, 'greatest_hash', greatest_hash, 'loss', loss,
      'lossy_columns', lossy_columns, 'versions', versions, 'events', events,
      'new_partitions', new_partitions, 'covered', covered),
      `new_id`)
    AS (finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order,
      key_count, source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`)
  FROM (
    SELECT `new_id`,
      count(source_hash) AS source_rows,
      min(source_hash) AS least_hash,
      max(source_hash) AS greatest_hash,
      min(loss) AS loss,
      collect_set(regexp_replace(loss, ' cannot hold [^\012]*', '')) AS lossy_columns,
      collect_list(IF(source_hash IS NULL AND event_order IS NULL,
        struct(stored_hash, stored_from, stored_to), NULL)) AS versions,
      collect_list(IF(source_hash IS NULL AND event_order IS NULL, NULL,
        struct(event_hash, event_time, event_order, event_batch))) AS events,
      collect_set(goes_to) AS new_partitions,
      max(covered) AS covered
    FROM (
      SELECT * FROM (
        SELECT s.`new_id` AS `new_id`,
          merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
            s.`new_name`, s.`new_changed`)) AS source_hash,
          CAST(NULL AS BIGINT) AS stored_hash,
          CAST(NULL AS BIGINT) AS stored_from,
          CAST(NULL AS BIGINT) AS stored_to,
          s.loss AS loss,
          merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
            s.`new_name`, s.`new_changed`)) AS event_hash,
          s.event_time AS event_time,
          s.event_order AS event_order,
          CAST(NULL AS STRING) AS event_batch,
          concat_ws('\001', coalesce(CAST(s.`new_city` AS STRING), '')) AS goes_to,
          CAST(NULL AS BOOLEAN) AS covered
        FROM `db`.`hive_merge_0000000000000001_batch` s
        UNION ALL
        SELECT t.`id` AS `new_id`,
          CAST(NULL AS BIGINT) AS source_hash,
          t.`row_hash` AS stored_hash,
          CAST(NULL AS BIGINT) AS stored_from,
          CAST(NULL AS BIGINT) AS stored_to,
          CAST(NULL AS STRING) AS loss,
          CAST(NULL AS BIGINT) AS event_hash,
          CAST(NULL AS BIGINT) AS event_time,
          CAST(NULL AS STRING) AS event_order,
          CAST(NULL AS STRING) AS event_batch,
          CAST(NULL AS STRING) AS goes_to,
          true AS covered
        FROM `db`.`tgt` t
        UNION ALL
        SELECT * FROM `db`.`hive_merge_0000000000000001_events`
      ) sides
      CLUSTER BY `new_id`
    ) clustered
    GROUP BY `new_id`
  ) evidence
) verdicts
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order, `new_id`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, `new_id`
  WHERE key_count IS NULL AND finding IN ('close', 'reopen', 'remove', 'probe')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- inspect: The batch passed all checks

-- fetch: Reading 1 new or changed row
SET orc.compress=SNAPPY;
SET orc.dictionary.key.threshold=0;

-- widen_edits
ALTER TABLE `db`.`hive_merge_0000000000000001_edits` ADD COLUMNS (
  `new_city` STRING, `new_name` STRING, `new_changed` DATE);

-- fetch
FROM (
  SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY `new_id`) AS copy_number
    FROM (
      SELECT 'add' AS edit, w.joins, w.next_from, w.next_to,
        merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
          s.`new_name`, s.`new_changed`)) AS found_hash,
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
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,
    `new_id`, `new_city`, `new_name`, `new_changed`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

-- remember: Recording 2 new events in db.tgt__events
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

-- remember writes db.tgt__events
MERGE INTO `db`.`tgt__events` m
USING (
  SELECT edit, row_hash128(`new_id`) AS key_digest,
    event_order, next_from, version_hash
  FROM `db`.`hive_merge_0000000000000001_wanted`
  WHERE edit IN ('remember', 'forget')
) w
ON m.key_digest = w.key_digest
  AND m.event_order = w.event_order
WHEN MATCHED AND w.edit = 'forget' THEN DELETE
WHEN NOT MATCHED AND w.edit = 'remember' AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (w.key_digest, w.event_order, w.next_from, w.version_hash, 'monday');

-- apply: Writing 3 keys to db.tgt

-- apply writes db.tgt
MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_edits` e
ON t.`id` = e.`new_id`
  AND e.joins = 'open'
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'move', 'probe')
      AND t.`row_hash` = e.version_hash),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit = 'remove' AND merge_phase('write') = 'finished'
  THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'move', 'probe'),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit IN ('add', 'move') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_id`, `new_name`, `new_changed`, e.version_hash, `new_city`);

-- verify: Another writer changed db.tgt at the same time. Looking for duplicates
SET hive.stats.column.autogather=false;
SET hive.vectorized.execution.ptf.enabled=false;

-- recheck
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT 'doubled', count(*), 0, 0, 0, NULL, min(example), max(example)
FROM (
  SELECT coalesce(CAST(t.`id` AS STRING), 'NULL') AS example
  FROM `db`.`tgt` t
  LEFT SEMI JOIN `db`.`hive_merge_0000000000000001_edits` e ON t.`id` = e.`new_id`
  GROUP BY t.`id`
  HAVING count(*) > 1
) found;

-- bound_memory
ALTER TABLE `db`.`tgt__events` SET TBLPROPERTIES ('hive_merge.oldest_event'='1969-01-01');

-- prune_memory may write db.tgt__events
DELETE FROM `db`.`tgt__events` WHERE event_order < 'N499168463:.' AND merge_phase('write') = 'finished';
