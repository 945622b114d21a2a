-- fingerprint aa9dc0c8b5982a7c424e694ed4c73504
-- watches [db.tgt, db.tgt__erased (new)]

-- prepare: Merging db.src into db.tgt as type 2, as of 5

-- gather: No keys need looking up first

-- judge: Comparing db.src with db.tgt
SET hive.cbo.enable=true;
SET hive.io.sarg.cache.max.weight.mb=0;
SET hive.locks.max.partitions=200;
SET hive.mapjoin.hybridgrace.hashtable=false;
SET hive.merge.cardinality.check=false;
SET hive.stats.column.autogather=false;
SET hive.support.quoted.identifiers=column;
SET hive.tez.dynamic.semijoin.reduction=false;
SET hive.vectorized.adaptor.suppress.evaluate.exceptions=false;
SET hive.vectorized.complex.types.enabled=false;
SET hive.vectorized.execution.ptf.enabled=false;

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
  `new_id` STRING, `new_n` INT
) STORED AS ORC;

-- create_edits
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from BIGINT, version_to BIGINT, next_from BIGINT, next_to BIGINT,
  `new_id` STRING, `new_n` INT
) STORED AS ORC;

-- judge
FROM (
  SELECT merge_verdict(named_struct(
      'scd', 2, 'as_of', 5L, 'rewrites', true, 'source_rows', source_rows,
      'least_hash', least_hash, 'greatest_hash', greatest_hash, 'versions', versions),
      `new_id`, `new_n`)
    AS (finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order,
      key_count, source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`, `new_n`)
  FROM (
    SELECT `new_id`, `new_n`,
      count(source_hash) AS source_rows,
      min(source_hash) AS least_hash,
      max(source_hash) AS greatest_hash,
      collect_list(IF(source_hash IS NULL,
        struct(stored_hash, stored_from, stored_to), NULL)) AS versions
    FROM (
      SELECT * FROM (
        SELECT s.`id` AS `new_id`, s.`n` AS `new_n`,
          merge_vectorized(row_hash(s.`id`, s.`n`, s.`tags`, s.`extra`)) AS source_hash,
          CAST(NULL AS BIGINT) AS stored_hash,
          CAST(NULL AS BIGINT) AS stored_from,
          CAST(NULL AS BIGINT) AS stored_to
        FROM `db`.`src` s
        UNION ALL
        SELECT t.`id` AS `new_id`, t.`n` AS `new_n`,
          CAST(NULL AS BIGINT) AS source_hash,
          merge_vectorized(row_hash(t.`id`, t.`n`, t.`tags`)) AS stored_hash,
          CAST(NULL AS BIGINT) AS stored_from,
          IF(t.`ends` >= 999L, NULL, t.`ends`) AS stored_to
        FROM `db`.`tgt` t
        LEFT SEMI JOIN (
          SELECT s.`id` AS `new_id`, s.`n` AS `new_n` FROM `db`.`src` s
        ) b ON concat(t.`id`, '') = b.`new_id` AND t.`n` = b.`new_n`
        WHERE (t.`ends` IS NULL OR t.`ends` >= 5L)
      ) sides
      CLUSTER BY `new_id`, `new_n`
    ) clustered
    GROUP BY `new_id`, `new_n`
  ) evidence
) verdicts
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order, `new_id`, `new_n`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, `new_id`, `new_n`
  WHERE key_count IS NULL AND finding IN ('close', 'reopen', 'remove', 'probe')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- inspect: The batch passed all checks

-- fetch: Reading 2 new or changed rows
SET orc.compress=SNAPPY;
SET orc.dictionary.key.threshold=0;

-- widen_edits
ALTER TABLE `db`.`hive_merge_0000000000000001_edits` ADD COLUMNS (
  `new_sk` BIGINT, `new_note` STRING, `new_tags` array<int>, `new_extra` INT);

-- fetch
FROM (
  SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY `new_id`, `new_n`) AS copy_number
    FROM (
      SELECT 'add' AS edit, w.joins, w.next_from, w.next_to,
        merge_vectorized(row_hash(s.`id`, s.`n`, s.`tags`, s.`extra`)) AS found_hash,
        s.`id` AS `new_id`, s.`n` AS `new_n`, CAST(NULL AS BIGINT) AS `new_sk`,
          CAST(NULL AS STRING) AS `new_note`, s.`tags` AS `new_tags`, s.`extra` AS `new_extra`
      FROM `db`.`src` s
      JOIN `db`.`hive_merge_0000000000000001_wanted` w ON concat(s.`id`, '') = w.`new_id`
        AND s.`n` = w.`new_n`
      WHERE w.edit = 'add'
    ) copies
  ) numbered
  WHERE copy_number = 1
) fetched
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,
    `new_id`, `new_n`, `new_sk`, `new_note`, `new_tags`, `new_extra`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

-- fetch_stored
FROM (
  SELECT 'move' AS edit, w.joins, w.next_from, w.next_to,
    merge_vectorized(row_hash(t.`id`, t.`n`, t.`tags`)) AS found_hash,
    t.`id` AS `new_id`, t.`n` AS `new_n`, t.`sk` AS `new_sk`, t.`note` AS `new_note`,
      t.`tags` AS `new_tags`, CAST(NULL AS INT) AS `new_extra`
  FROM `db`.`tgt` t
  JOIN `db`.`hive_merge_0000000000000001_wanted` w ON concat(t.`id`, '') = w.`new_id`
    AND t.`n` = w.`new_n`
    AND (t.`ends` IS NULL OR t.`ends` >= 5L)
    AND IF(t.`ends` = 5L, 'ended', 'open') = concat(IF(w.version_to IS NULL, 'open', 'ended'), '')
  WHERE w.edit = 'copy'
) fetched
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,
    `new_id`, `new_n`, `new_sk`, `new_note`, `new_tags`, `new_extra`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

-- remember: Adding extra to db.tgt. No new events to record
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

-- add_columns
ALTER TABLE `db`.`tgt` ADD COLUMNS (`extra` INT) CASCADE;

-- apply: Writing 3 keys to db.tgt

-- apply writes db.tgt
MERGE INTO `db`.`tgt` t
USING (SELECT *, SURROGATE_KEY() AS surrogate_key_1 FROM `db`.`hive_merge_0000000000000001_edits`) e
ON concat(t.`id`, '') = e.`new_id`
  AND t.`n` = e.`new_n`
  AND (t.`ends` IS NULL OR t.`ends` >= 5L)
  AND IF(t.`ends` = 5L, 'ended', 'open') = concat(e.joins, '')
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'move', 'probe')
      AND merge_vectorized(row_hash(t.`id`, t.`n`, t.`tags`, t.`extra`)) = e.version_hash
      AND IF(t.`ends` >= 999L, NULL, t.`ends`) <=> e.version_to),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`, e.`new_n`)
  AND e.edit = 'remove' AND merge_phase('write') = 'finished'
  THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'move', 'probe'),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`, e.`new_n`)
  AND e.edit IN ('add', 'move') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_id`, `new_n`, IF(e.edit = 'move', `new_sk`, e.surrogate_key_1),
    IF(e.edit = 'move', `new_note`, 'new'), `new_tags`,
    coalesce(e.next_to, CAST(999L AS BIGINT)), `new_extra`, (e.next_to IS NULL));

-- verify: Another writer changed db.tgt at the same time. Looking for duplicates
SET hive.stats.column.autogather=false;
SET hive.vectorized.execution.ptf.enabled=false;

-- recheck
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT 'doubled', count(*), 0, 0, 0, NULL, min(example), max(example)
FROM (
  SELECT concat('(', concat_ws(', ', coalesce(CAST(t.`id` AS STRING), 'NULL'), coalesce(CAST(t.`n` AS STRING), 'NULL')), ')') AS example
  FROM `db`.`tgt` t
  LEFT SEMI JOIN `db`.`hive_merge_0000000000000001_edits` e ON concat(t.`id`, '') = e.`new_id` AND t.`n` = e.`new_n`
  WHERE (t.`ends` IS NULL OR t.`ends` >= 999L)
  GROUP BY t.`id`, t.`n`
  HAVING count(*) > 1
) found;
