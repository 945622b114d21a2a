-- Merges db.src into db.tgt as type 1. Written by hive-merge plan.
-- It needs Hive Merge's functions, and refuses to run once its options or its tables' columns have changed.
-- Each merge_phase checks what is known so far, and sets the hive_merge variables below it.
SET hivevar:merge.target=db.tgt;
SET hivevar:merge.source=db.src;
SET hivevar:merge.key=id;
SET hivevar:merge.scd=1;
SET hivevar:merge.ignore=note;
SET hivevar:hive_merge_plan.fingerprint=e715f1fc802bc89b4005036ed4e81501;
SET hivevar:hive_merge.phase=version 1;

-- Check the options and the columns.
SELECT merge_phase('prepare') AS progress;

-- Look the keys up in the target, its past events and its erased keys.
SELECT merge_phase('gather') AS progress;

CREATE TEMPORARY TABLE `hive_merge_plan_source` STORED AS ORC AS
SELECT s.`id` AS `new_id`,
  merge_vectorized(row_hash(IF(s.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`city`), s.`id`, s.`name`, s.`changed`)) AS source_hash,
  CAST(NULL AS BIGINT) AS stored_hash,
  CAST(NULL AS BIGINT) AS stored_from,
  CAST(NULL AS BIGINT) AS stored_to,
  merge_loss(
    'partition column city STRING', s.`city`, IF(length(s.`city`) = 0, NULL, s.`city`),
    'column changed DATE', s.`changed`, s.`changed`) AS loss,
  concat_ws('\001', coalesce(CAST(s.`city` AS STRING), '')) AS goes_to,
  x.hive_merge_digest IS NOT NULL AS erased
FROM `db`.`src` s
LEFT JOIN ${hivevar:hive_merge.erased_keys} x
  ON x.hive_merge_digest = row_hash128(s.`id`);

-- Find the new, changed and deleted keys, from keys, hashes and times alone.
SELECT merge_phase('judge') AS progress;

CREATE TEMPORARY TABLE `hive_merge_plan_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

CREATE TEMPORARY TABLE `hive_merge_plan_wanted` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from BIGINT, version_to BIGINT, next_from BIGINT, next_to BIGINT,
  event_order STRING,
  `new_id` INT
) STORED AS ORC;

CREATE TEMPORARY TABLE `hive_merge_plan_edits` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from BIGINT, version_to BIGINT, next_from BIGINT, next_to BIGINT,
  `new_id` INT
) STORED AS ORC;

FROM (
  SELECT merge_verdict(named_struct(
      'scd', 1, 'source_rows', source_rows, 'least_hash', least_hash,
      'greatest_hash', greatest_hash, 'loss', loss, 'lossy_columns', lossy_columns,
      'versions', versions, 'new_partitions', new_partitions, 'erased', erased),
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
      max(erased) AS erased
    FROM (
      SELECT * FROM (
        SELECT * FROM `hive_merge_plan_source`
        UNION ALL
        SELECT t.`id` AS `new_id`,
          CAST(NULL AS BIGINT) AS source_hash,
          ${hivevar:hive_merge.stored_hash} AS stored_hash,
          CAST(NULL AS BIGINT) AS stored_from,
          CAST(NULL AS BIGINT) AS stored_to,
          CAST(NULL AS STRING) AS loss,
          CAST(NULL AS STRING) AS goes_to,
          CAST(NULL AS BOOLEAN) AS erased
        FROM `db`.`tgt` t
        LEFT SEMI JOIN (
          SELECT s.`id` AS `new_id` FROM `db`.`src` s
        ) b ON t.`id` = b.`new_id`
      ) sides
      CLUSTER BY `new_id`
    ) clustered
    GROUP BY `new_id`
  ) evidence
) verdicts
INSERT INTO `hive_merge_plan_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order, `new_id`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget')
INSERT INTO `hive_merge_plan_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, `new_id`
  WHERE key_count IS NULL AND finding IN ('close', 'reopen', 'remove', 'probe')
INSERT INTO `hive_merge_plan_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- Refuse a bad batch. If others have written the target, count its wrong hashes.
SELECT merge_phase('inspect') AS progress;
${hivevar:hive_merge.count};

-- Read the whole rows of the new and changed keys.
SELECT merge_phase('fetch') AS progress;

ALTER TABLE `hive_merge_plan_edits` ADD COLUMNS (
  `new_city` STRING, `new_name` STRING, `new_changed` DATE, `new_note` STRING);

FROM (
  SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY `new_id`) AS copy_number
    FROM (
      SELECT IF(w.joins = 'nothing', 'move', 'add') AS edit, w.joins, w.next_from, w.next_to,
        merge_vectorized(row_hash(IF(s.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`city`), s.`id`, s.`name`, s.`changed`)) AS found_hash,
        s.`id` AS `new_id`, s.`city` AS `new_city`, s.`name` AS `new_name`,
          s.`changed` AS `new_changed`, t.`note` AS `new_note`
      FROM `db`.`src` s
      JOIN `hive_merge_plan_wanted` w ON s.`id` = w.`new_id`
      LEFT JOIN `db`.`tgt` t ON t.`id` = w.`new_id`
      WHERE w.edit = 'add'
    ) copies
  ) numbered
  WHERE copy_number = 1
) fetched
INSERT INTO `hive_merge_plan_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,
    `new_id`, `new_city`, `new_name`, `new_changed`, `new_note`
INSERT INTO `hive_merge_plan_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

-- Refuse a source that changed between its two reads.
SELECT merge_phase('remember') AS progress;

-- Note the highest of any new version ids, so that none is given twice.
SELECT merge_phase('reserve') AS progress;
${hivevar:hive_merge.create_ids};
${hivevar:hive_merge.reserve};

-- Set any bad rows aside.
SELECT merge_phase('reject') AS progress;
${hivevar:hive_merge.create_rejected};
${hivevar:hive_merge.reject};

-- After a rename, copy the erased keys to the list of the new name.
SELECT merge_phase('inherit') AS progress;
${hivevar:hive_merge.create_erased};
${hivevar:hive_merge.suppress};

-- Mend any hashes that others have left wrong.
SELECT merge_phase('mend') AS progress;
${hivevar:hive_merge.mend};

-- The only write of the target's values. merge_guard fails it unless each row is as it was when it was compared.
-- merge_phase('write') keeps other merges out, and switches it off in a dry run or a rerun.
SELECT merge_phase('apply') AS progress;

MERGE INTO `db`.`tgt` t
USING ${hivevar:hive_merge.edits} e
ON t.`id` = e.`new_id`
  AND e.joins = 'open'
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'move', 'probe')
      AND ${hivevar:hive_merge.stored_hash} = e.version_hash),
    ${hivevar:hive_merge.conflict})
  AND e.edit = 'remove' AND merge_phase('write') = 'finished'
  THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'move', 'probe'),
    ${hivevar:hive_merge.conflict})
  AND e.edit IN ('add', 'move') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_id`, `new_name`, `new_changed`, e.version_hash, ${hivevar:hive_merge.default_1},
    `new_city`);

-- Look for duplicates if another write overlapped, drop old events, and print the counts.
SELECT merge_phase('verify') AS progress;
${hivevar:hive_merge.recheck};
${hivevar:hive_merge.bound_memory};
${hivevar:hive_merge.prune_memory};
${hivevar:hive_merge.report};

-- A run binds:
-- conflict: 'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`
-- default_1: `new_note`
-- edits: `hive_merge_plan_edits`
-- erased_keys: (SELECT 'none' AS hive_merge_digest)
-- stored_hash: t.`row_hash`
