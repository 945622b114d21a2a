-- fingerprint aa9dc0c8b5982a7c424e694ed4c73504
-- watches [db.tgt, db.tgt__erased (new)]

-- compare: Merging db.src into db.tgt as type 2, as of 5. Comparing db.src with db.tgt
SET hive.acid.direct.insert.enabled=false;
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

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT, version_from BIGINT, version_to BIGINT, next_from BIGINT,
    next_to BIGINT, is_open BOOLEAN, keeps_stored BOOLEAN, event_order STRING,
    version_id BIGINT, cells BINARY,
  `new_id` STRING, `new_n` INT
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT, version_from BIGINT, version_to BIGINT, next_from BIGINT,
    next_to BIGINT, is_open BOOLEAN, keeps_stored BOOLEAN,
  `new_id` STRING, `new_n` INT
) STORED AS ORC;

FROM (
  SELECT merge_rule('rule=merge&rewrites=true&type=BIGINT&open_end=999&as_of=5',
      named_struct('side', side, 'version_hash', version_hash, 'version_to', version_to),
      `new_id`, `new_n`)
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`, `new_n`)
  FROM (
    SELECT * FROM (
      SELECT s.`id` AS `new_id`,
        s.`n` AS `new_n`,
        'source' AS side,
        merge_vectorized(row_hash(s.`id`, s.`n`, s.`tags`, s.`extra`)) AS version_hash,
        CAST(NULL AS BIGINT) AS version_to
      FROM `db`.`src` s
      UNION ALL
      SELECT t.`id` AS `new_id`,
        t.`n` AS `new_n`,
        'target' AS side,
        merge_vectorized(row_hash(t.`id`, t.`n`, t.`tags`)) AS version_hash,
        t.`ends` AS version_to
      FROM `db`.`tgt` t
      LEFT SEMI JOIN (
        SELECT s.`id` AS `new_id`, s.`n` AS `new_n` FROM `db`.`src` s
      ) b ON concat(t.`id`, '') = b.`new_id` AND t.`n` = b.`new_n`
      WHERE (t.`ends` IS NULL OR t.`ends` >= 5L)
    ) sides
    CLUSTER BY `new_id`, `new_n`
  ) clustered
) results
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    event_order, version_id, cells, `new_id`, `new_n`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget', 'reject')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    `new_id`, `new_n`
  WHERE key_count IS NULL AND finding IN ('end', 'remove', 'probe')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- fetch: The batch passed all checks. Reading 2 new or changed rows
SET orc.compress=SNAPPY;
SET orc.dictionary.key.threshold=0;

ALTER TABLE `db`.`hive_merge_0000000000000001_edits` ADD COLUMNS (
  `new_sk` BIGINT, `new_note` STRING, `new_tags` array<int>, `new_extra` INT);

FROM (
  SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY `new_id`, `new_n`) AS copy_number
    FROM (
      SELECT 'add' AS edit, w.joins, w.next_from, w.next_to, w.is_open, w.keeps_stored,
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
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to, is_open, keeps_stored,
    `new_id`, `new_n`, `new_sk`, `new_note`, `new_tags`, `new_extra`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

FROM (
  SELECT 'copy' AS edit, w.joins, w.next_from, w.next_to, w.is_open, w.keeps_stored,
    merge_vectorized(row_hash(t.`id`, t.`n`, t.`tags`)) AS found_hash,
    t.`id` AS `new_id`, t.`n` AS `new_n`, t.`sk` AS `new_sk`, t.`note` AS `new_note`,
      t.`tags` AS `new_tags`, CAST(NULL AS INT) AS `new_extra`
  FROM `db`.`tgt` t
  JOIN `db`.`hive_merge_0000000000000001_wanted` w ON concat(t.`id`, '') = w.`new_id`
    AND t.`n` = w.`new_n`
    AND (t.`ends` IS NULL OR t.`ends` >= 5L)
    AND row_hash(t.`ends`) = row_hash(w.version_to)
  WHERE w.edit = 'copy'
) fetched
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to, is_open, keeps_stored,
    `new_id`, `new_n`, `new_sk`, `new_note`, `new_tags`, `new_extra`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

-- remember: Adding extra to db.tgt
RESET hive.acid.direct.insert.enabled;
RESET hive.cbo.enable;
RESET hive.io.sarg.cache.max.weight.mb;
RESET hive.locks.max.partitions;
RESET hive.mapjoin.hybridgrace.hashtable;
RESET hive.merge.cardinality.check;
RESET hive.stats.column.autogather;
RESET hive.tez.dynamic.semijoin.reduction;
RESET hive.vectorized.adaptor.suppress.evaluate.exceptions;
RESET hive.vectorized.complex.types.enabled;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

ALTER TABLE `db`.`tgt` ADD COLUMNS (`extra` INT) CASCADE;

-- apply: Writing 3 keys to db.tgt
SET hive.acid.direct.insert.enabled=false;
SET hive.cbo.enable=true;
SET hive.io.sarg.cache.max.weight.mb=0;
SET hive.locks.max.partitions=200;
SET hive.mapjoin.hybridgrace.hashtable=false;
SET hive.merge.cardinality.check=false;
SET hive.tez.dynamic.semijoin.reduction=false;
SET hive.vectorized.adaptor.suppress.evaluate.exceptions=false;
SET hive.vectorized.complex.types.enabled=false;
-- writes db.tgt

MERGE INTO `db`.`tgt` t
USING (SELECT *, SURROGATE_KEY() AS surrogate_key_1 FROM `db`.`hive_merge_0000000000000001_edits`) e
ON concat(t.`id`, '') = e.`new_id`
  AND t.`n` = e.`new_n`
  AND (t.`ends` IS NULL OR t.`ends` >= 5L)
  AND IF(t.`ends` = 5L, 'ended', 'open') = concat(e.joins, '')
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'copy', 'probe')
      AND merge_vectorized(row_hash(t.`id`, t.`n`, t.`tags`, t.`extra`)) = e.version_hash
      AND t.`ends` <=> e.version_to),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`, e.`new_n`)
  AND e.edit = 'remove' AND merge_phase('write') = 'finished'
  THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'copy', 'probe'),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`, e.`new_n`)
  AND e.edit IN ('add', 'copy') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_id`, `new_n`, IF(e.keeps_stored, `new_sk`, e.surrogate_key_1),
    IF(e.keeps_stored, `new_note`, 'new'), `new_tags`, e.next_to, `new_extra`, e.is_open);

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
