-- fingerprint e715f1fc802bc89b4005036ed4e81501
-- watches [db.tgt, db.tgt__erased (new)]

-- prepare: Merging db.src into db.tgt as type 1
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

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_partitions` STORED AS ORC AS
SELECT DISTINCT concat_ws('\001', coalesce(CAST(s.`city` AS STRING), '')) AS partition_name
FROM `db`.`src` s;

-- compare: Comparing db.src with db.tgt
RESET hive.optimize.index.filter;
RESET hive.vectorized.execution.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT, version_from BIGINT, version_to BIGINT, next_from BIGINT,
    next_to BIGINT, is_open BOOLEAN, keeps_stored BOOLEAN, event_order STRING,
    version_id BIGINT, cells BINARY,
  `new_id` INT
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT, version_from BIGINT, version_to BIGINT, next_from BIGINT,
    next_to BIGINT, is_open BOOLEAN, keeps_stored BOOLEAN,
  `new_id` INT
) STORED AS ORC;

FROM (
  SELECT merge_rule('rule=merge&keeps_stored=true',
      named_struct('side', side, 'partition_name', partition_name, 'loss', loss, 'version_hash', version_hash),
      `new_id`)
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`)
  FROM (
    SELECT * FROM (
      SELECT s.`id` AS `new_id`,
        'source' AS side,
        concat_ws('\001', coalesce(CAST(s.`city` AS STRING), '')) AS partition_name,
        merge_loss(
          'partition column city STRING', s.`city`, IF(length(s.`city`) = 0, NULL, s.`city`),
          'column changed DATE', s.`changed`, s.`changed`) AS loss,
        IF(merge_guard(s.`city` IN ('lima', 'oslo'),
            'MERGE_CONFLICT: db.src changed during the merge, and nothing was written. Run the merge again.'),
          merge_vectorized(row_hash(IF(s.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`city`), s.`id`, s.`name`, s.`changed`)), NULL) AS version_hash
      FROM `db`.`src` s
      UNION ALL
      SELECT t.`id` AS `new_id`,
        'target' AS side,
        coalesce(CAST(t.`city` AS STRING), '') AS partition_name,
        CAST(NULL AS STRING) AS loss,
        t.`row_hash` AS version_hash
      FROM `db`.`tgt` t
      LEFT SEMI JOIN (
        SELECT s.`id` AS `new_id` FROM `db`.`src` s
      ) b ON t.`id` = b.`new_id`
      WHERE t.`city` IN ('lima', 'oslo')
    ) sides
    CLUSTER BY `new_id`
  ) clustered
) results
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    event_order, version_id, cells, `new_id`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget', 'reject')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    `new_id`
  WHERE key_count IS NULL AND finding IN ('end', 'remove', 'probe')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- fetch: The batch passed all checks. Reading 1 new or changed row
SET orc.compress=SNAPPY;
SET orc.dictionary.key.threshold=0;

ALTER TABLE `db`.`hive_merge_0000000000000001_edits` ADD COLUMNS (
  `new_city` STRING, `new_name` STRING, `new_changed` DATE, `new_note` STRING);

FROM (
  SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY `new_id`) AS copy_number
    FROM (
      SELECT 'add' AS edit, w.joins, w.next_from, w.next_to, w.is_open, w.keeps_stored,
        merge_vectorized(row_hash(IF(s.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`city`), s.`id`, s.`name`, s.`changed`)) AS found_hash,
        s.`id` AS `new_id`, s.`city` AS `new_city`, s.`name` AS `new_name`,
          s.`changed` AS `new_changed`, t.`note` AS `new_note`
      FROM `db`.`src` s
      JOIN `db`.`hive_merge_0000000000000001_wanted` w ON s.`id` = w.`new_id`
      LEFT JOIN `db`.`tgt` t ON t.`id` = w.`new_id` AND t.`city` IN ('lima', 'oslo')
      WHERE w.edit = 'add'
    ) copies
  ) numbered
  WHERE copy_number = 1
) fetched
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to, is_open, keeps_stored,
    `new_id`, `new_city`, `new_name`, `new_changed`, `new_note`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

-- apply: Writing 3 keys to db.tgt
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;
-- writes db.tgt

MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_edits` e
ON t.`id` = e.`new_id`
  AND e.joins = 'open'
  AND (merge_phase('concurrent_writes') = 'found' OR t.`city` IN ('oslo'))
  AND (merge_phase('concurrent_writes') = 'found' OR merge_is_edited('hive_merge_0000000000000001_edits', t.`row_hash`))
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'copy', 'probe')
      AND t.`row_hash` = e.version_hash),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit = 'remove' AND merge_phase('write') = 'finished'
  THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'copy', 'probe'),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit IN ('add', 'copy') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_id`, `new_name`, `new_changed`, e.version_hash, `new_note`, `new_city`);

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
