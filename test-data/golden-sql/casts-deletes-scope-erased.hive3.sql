-- fingerprint e402febed4e06a7395e6e19b5aa30318
-- watches [db.tgt__erased]

-- prepare: Merging db.src into db.tgt as type 2, as of 1970-01-01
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
SELECT s.`city` AS `new_city`, merge_cast(s.`id`, 'INT') AS `new_id`,
    CAST(s.`name` AS STRING) AS `new_name`,
    merge_cast(s.`changed`, 'DATE') AS `new_changed`,
  (op='D') AS deletes,
  IF((op='D'),
    merge_loss(
      'column id INT', s.`id`, merge_cast(s.`id`, 'INT')),
    merge_loss(
      'partition column city STRING', s.`city`, IF(length(s.`city`) = 0, NULL, s.`city`),
      'column id INT', s.`id`, merge_cast(s.`id`, 'INT'),
      'column changed DATE', s.`changed`, merge_cast(s.`changed`, 'DATE'))) AS loss
FROM `db`.`src` s;

-- gather: Looking up the keys of db.src
RESET hive.vectorized.execution.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

-- gather_source
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_source` STORED AS ORC AS
SELECT s.`new_id` AS `new_id`,
  IF(s.deletes, row_hash('delete', s.`new_id`),
    merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
    s.`new_name`, s.`new_changed`))) AS source_hash,
  CAST(NULL AS BIGINT) AS stored_hash,
  CAST(NULL AS DATE) AS stored_from,
  CAST(NULL AS DATE) AS stored_to,
  s.loss AS loss,
  IF(s.deletes, NULL, concat_ws('\001', coalesce(CAST(s.`new_city` AS STRING), ''))) AS goes_to,
  s.deletes AS deletes,
  x.hive_merge_digest IS NOT NULL AS erased,
  CAST(NULL AS BOOLEAN) AS covered
FROM `db`.`hive_merge_0000000000000001_batch` s
LEFT JOIN (SELECT DISTINCT digest AS hive_merge_digest FROM `db`.`tgt__erased` erased) x
  ON x.hive_merge_digest = row_hash128(s.`new_id`);

-- gather_stored
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_stored` STORED AS ORC AS
SELECT t.`id` AS `new_id`,
  CAST(NULL AS BIGINT) AS source_hash,
  t.`row_hash` AS stored_hash,
  t.`valid_from` AS stored_from,
  t.`valid_to` AS stored_to,
  CAST(NULL AS STRING) AS loss,
  CAST(NULL AS STRING) AS goes_to,
  CAST(NULL AS BOOLEAN) AS deletes,
  CAST(NULL AS BOOLEAN) AS erased,
  (name>'m') AND (t.`valid_to` IS NULL OR t.`valid_to` > DATE '1970-01-01') AS covered
FROM `db`.`tgt` t
LEFT SEMI JOIN (
  SELECT s.`new_id` AS `new_id` FROM `db`.`hive_merge_0000000000000001_batch` s
  UNION ALL
  SELECT t.`id` AS `new_id` FROM `db`.`tgt` t
  WHERE (name>'m') AND (t.`valid_to` IS NULL OR t.`valid_to` > DATE '1970-01-01')
) b ON t.`id` = b.`new_id`
WHERE (t.`valid_to` IS NULL OR t.`valid_to` >= DATE '1970-01-01');

-- judge: Comparing db.src with db.tgt

-- create_summary
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

-- create_wanted
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from DATE, version_to DATE, next_from DATE, next_to DATE,
  event_order STRING,
  `new_id` INT
) STORED AS ORC;

-- create_edits
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from DATE, version_to DATE, next_from DATE, next_to DATE,
  `new_id` INT
) STORED AS ORC;

-- judge
FROM (
  SELECT merge_verdict(named_struct(
      'scd', 2, 'as_of', DATE '1970-01-01', 'source_rows', source_rows, 'least_hash', least_hash,
      'greatest_hash', greatest_hash, 'loss', loss, 'lossy_columns', lossy_columns,
      'versions', versions, 'new_partitions', new_partitions, 'deletes', deletes,
      'erased', erased, 'covered', covered),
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
      collect_list(IF(source_hash IS NULL,
        struct(stored_hash, stored_from, stored_to), NULL)) AS versions,
      collect_set(goes_to) AS new_partitions,
      max(deletes) AS deletes,
      max(erased) AS erased,
      max(covered) AS covered
    FROM (
      SELECT * FROM (
        SELECT * FROM `db`.`hive_merge_0000000000000001_source`
        UNION ALL
        SELECT * FROM `db`.`hive_merge_0000000000000001_stored`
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

-- remember: No new events to record

-- apply: Writing 3 keys to db.tgt
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

-- apply writes db.tgt
MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_edits` e
ON t.`id` = e.`new_id`
  AND (t.`valid_to` IS NULL OR t.`valid_to` >= DATE '1970-01-01')
  AND IF(t.`valid_to` = DATE '1970-01-01', 'ended', 'open') = concat(e.joins, '')
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'move', 'probe')
      AND t.`row_hash` = e.version_hash
      AND t.`valid_from` <=> e.version_from
      AND t.`valid_to` <=> e.version_to),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again.')
  AND e.edit <> 'remove' AND merge_phase('write') = 'finished'
  THEN UPDATE SET `valid_to` = e.next_to
WHEN MATCHED AND e.edit = 'remove' AND merge_phase('write') = 'finished' THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'move', 'probe'),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again.')
  AND e.edit IN ('add', 'move') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_id`, `new_name`, `new_changed`, e.version_hash, e.next_from, e.next_to, `new_city`);

-- verify: Another writer changed db.tgt at the same time. Looking for duplicates
SET hive.vectorized.execution.ptf.enabled=false;

-- recheck
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT 'doubled', count(*), 0, 0, 0, NULL, min(example), max(example)
FROM (
  SELECT coalesce(CAST(t.`id` AS STRING), 'NULL') AS example
  FROM `db`.`tgt` t
  LEFT SEMI JOIN `db`.`hive_merge_0000000000000001_edits` e ON t.`id` = e.`new_id`
  WHERE t.`valid_to` IS NULL
  GROUP BY t.`id`
  HAVING count(*) > 1
) found;
