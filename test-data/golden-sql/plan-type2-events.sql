-- Merges db.src into db.tgt as type 2. Written by hive-merge plan.
-- It needs Hive Merge's functions, and refuses to run once its options or its tables' columns have changed.
-- Each merge_phase checks what is known so far, and sets the hive_merge variables below it.
SET hivevar:merge.target=db.tgt;
SET hivevar:merge.source=db.src;
SET hivevar:merge.key=id;
SET hivevar:merge.scd=2;
SET hivevar:merge.snapshot=true;
SET hivevar:merge.sequence=changed;
SET hivevar:merge.oldest_event=1969-01-01;
SET hivevar:hive_merge_plan.fingerprint=6c5c0436a10132f61deeac5b68cb3ee7;
SET hivevar:hive_merge.phase=version 1;

-- Check the options and the columns.
SELECT merge_phase('prepare') AS progress;
-- Copy the source in the target's types, and note what the casts would lose.
CREATE TEMPORARY TABLE `hive_merge_plan_batch` STORED AS ORC AS
SELECT s.`city` AS `new_city`, s.`id` AS `new_id`, s.`name` AS `new_name`,
    s.`changed` AS `new_changed`,
  merge_order(CAST(s.`changed` AS TIMESTAMP)) AS event_order,
  CAST(CAST(s.`changed` AS TIMESTAMP) AS DATE) AS event_time,
  merge_loss(
    'partition column city STRING', s.`city`, IF(length(s.`city`) = 0, NULL, s.`city`),
    'column changed DATE', s.`changed`, s.`changed`,
    'column changed TIMESTAMP', s.`changed`, CAST(s.`changed` AS TIMESTAMP)) AS loss
FROM `db`.`src` s;

-- Look the keys up in the target, its past events and its erased keys.
SELECT merge_phase('gather') AS progress;

CREATE TEMPORARY TABLE `hive_merge_plan_source` STORED AS ORC AS
SELECT s.`new_id` AS `new_id`,
  merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
    s.`new_name`)) AS source_hash,
  CAST(NULL AS BIGINT) AS stored_hash,
  CAST(NULL AS DATE) AS stored_from,
  CAST(NULL AS DATE) AS stored_to,
  s.loss AS loss,
  merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
    s.`new_name`)) AS event_hash,
  s.event_time AS event_time,
  s.event_order AS event_order,
  CAST(NULL AS STRING) AS event_batch,
  concat_ws('\001', coalesce(CAST(s.`new_city` AS STRING), '')) AS goes_to,
  x.hive_merge_digest IS NOT NULL AS erased,
  CAST(NULL AS BOOLEAN) AS covered
FROM `hive_merge_plan_batch` s
LEFT JOIN ${hivevar:hive_merge.erased_keys} x
  ON x.hive_merge_digest = row_hash128(s.`new_id`);

CREATE TEMPORARY TABLE `hive_merge_plan_events` STORED AS ORC AS
SELECT k.`new_id` AS `new_id`,
  CAST(NULL AS BIGINT) AS source_hash,
  CAST(NULL AS BIGINT) AS stored_hash,
  CAST(NULL AS DATE) AS stored_from,
  CAST(NULL AS DATE) AS stored_to,
  CAST(NULL AS STRING) AS loss,
  m.event_hash AS event_hash,
  m.event_time AS event_time,
  m.event_order AS event_order,
  m.batch AS event_batch,
  CAST(NULL AS STRING) AS goes_to,
  CAST(NULL AS BOOLEAN) AS erased,
  CAST(NULL AS BOOLEAN) AS covered
FROM ${hivevar:hive_merge.events} m
JOIN (
  SELECT DISTINCT `new_id` FROM (
    SELECT s.`new_id` AS `new_id` FROM `hive_merge_plan_batch` s
    UNION ALL
    SELECT t.`id` AS `new_id` FROM `db`.`tgt` t
    WHERE (t.`valid_to` IS NULL OR t.`valid_to` > ${hivevar:hive_merge.as_of})
  ) repeated
) k ON m.key_digest = row_hash128(k.`new_id`);

-- Find the new, changed and deleted keys, from keys, hashes and times alone.
SELECT merge_phase('judge') AS progress;

CREATE TEMPORARY TABLE `hive_merge_plan_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

CREATE TEMPORARY TABLE `hive_merge_plan_wanted` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from DATE, version_to DATE, next_from DATE, next_to DATE,
  event_order STRING,
  `new_id` INT
) STORED AS ORC;

CREATE TEMPORARY TABLE `hive_merge_plan_edits` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from DATE, version_to DATE, next_from DATE, next_to DATE,
  `new_id` INT
) STORED AS ORC;

FROM (
  SELECT merge_verdict(named_struct(
      'scd', 2, 'as_of', ${hivevar:hive_merge.as_of}, 'absence', ${hivevar:hive_merge.absence},
      'oldest', ${hivevar:hive_merge.oldest}, 'edited', ${hivevar:hive_merge.edited},
      'unfinished', ${hivevar:hive_merge.unfinished}, 'source_rows', source_rows,
      'least_hash', least_hash, 'greatest_hash', greatest_hash, 'loss', loss,
      'lossy_columns', lossy_columns, 'versions', versions, 'events', events,
      'new_partitions', new_partitions, 'erased', erased, 'covered', covered),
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
      max(erased) AS erased,
      max(covered) AS covered
    FROM (
      SELECT * FROM (
        SELECT * FROM `hive_merge_plan_source`
        UNION ALL
        SELECT t.`id` AS `new_id`,
          CAST(NULL AS BIGINT) AS source_hash,
          ${hivevar:hive_merge.stored_hash} AS stored_hash,
          t.`valid_from` AS stored_from,
          t.`valid_to` AS stored_to,
          CAST(NULL AS STRING) AS loss,
          CAST(NULL AS BIGINT) AS event_hash,
          CAST(NULL AS DATE) AS event_time,
          CAST(NULL AS STRING) AS event_order,
          CAST(NULL AS STRING) AS event_batch,
          CAST(NULL AS STRING) AS goes_to,
          CAST(NULL AS BOOLEAN) AS erased,
          (t.`valid_to` IS NULL OR t.`valid_to` > ${hivevar:hive_merge.as_of}) AS covered
        FROM `db`.`tgt` t
        UNION ALL
        SELECT * FROM `hive_merge_plan_events`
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
  `new_city` STRING, `new_name` STRING, `new_changed` DATE);

FROM (
  SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY `new_id`, next_from) AS copy_number
    FROM (
      SELECT 'add' AS edit, w.joins, w.next_from, w.next_to,
        merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
          s.`new_name`)) AS found_hash,
        s.`new_id` AS `new_id`, s.`new_city` AS `new_city`, s.`new_name` AS `new_name`,
          s.`new_changed` AS `new_changed`
      FROM `hive_merge_plan_batch` s
      JOIN `hive_merge_plan_wanted` w ON s.`new_id` = w.`new_id`
        AND s.event_order = w.event_order
      WHERE w.edit = 'add'
    ) copies
  ) numbered
  WHERE copy_number = 1
) fetched
INSERT INTO `hive_merge_plan_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,
    `new_id`, `new_city`, `new_name`, `new_changed`
INSERT INTO `hive_merge_plan_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

FROM (
  SELECT IF(w.version_from = w.next_from, 'move', 'add') AS edit, w.joins, w.next_from, w.next_to,
    ${hivevar:hive_merge.stored_hash} AS found_hash,
    t.`id` AS `new_id`, t.`city` AS `new_city`, t.`name` AS `new_name`,
      t.`changed` AS `new_changed`
  FROM `db`.`tgt` t
  JOIN `hive_merge_plan_wanted` w ON t.`id` = w.`new_id`
    AND IF(t.`valid_to` <= t.`valid_from`, NULL, t.`valid_from`) = w.version_from
  WHERE w.edit = 'copy'
) fetched
INSERT INTO `hive_merge_plan_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,
    `new_id`, `new_city`, `new_name`, `new_changed`
INSERT INTO `hive_merge_plan_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(found_hash DIV 4294967296), ' ', sum(found_hash % 4294967296)), NULL, NULL;

-- Refuse a source that changed between its two reads.
SELECT merge_phase('remember') AS progress;
-- Create the table of past events if need be, and note any new ones like this:
-- INSERT INTO `db`.`tgt__events`
-- SELECT w.key_digest, w.event_order, w.next_from, w.version_hash, 'this batch'
-- FROM (
--   SELECT edit, row_hash128(`new_id`) AS key_digest,
--     event_order, next_from, version_hash
--   FROM `hive_merge_plan_wanted`
--   WHERE edit IN ('remember', 'forget')
-- ) w
-- WHERE merge_phase('write') = 'finished'
${hivevar:hive_merge.create_memory};
${hivevar:hive_merge.remember};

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
USING `hive_merge_plan_edits` e
ON t.`id` = e.`new_id`
  AND IF(t.`valid_to` <= t.`valid_from`, NULL, t.`valid_from`) = IF(e.joins = 'start', e.version_from, NULL)
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'move', 'probe')
      AND ${hivevar:hive_merge.stored_hash} = e.version_hash
      AND t.`valid_from` <=> e.version_from
      AND t.`valid_to` <=> e.version_to),
    ${hivevar:hive_merge.conflict})
  AND e.edit <> 'remove' AND merge_phase('write') = 'finished'
  THEN UPDATE SET `valid_to` = e.next_to
WHEN MATCHED AND e.edit = 'remove' AND merge_phase('write') = 'finished' THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'move', 'probe'),
    ${hivevar:hive_merge.conflict})
  AND e.edit IN ('add', 'move') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_id`, `new_name`, `new_changed`, e.version_hash, e.next_from, e.next_to, `new_city`);

-- Look for duplicates if another write overlapped, drop old events, and print the counts.
SELECT merge_phase('verify') AS progress;
${hivevar:hive_merge.recheck};
${hivevar:hive_merge.bound_memory};
${hivevar:hive_merge.prune_memory};
${hivevar:hive_merge.report};

-- A run binds:
-- absence: 'O.~'
-- as_of: DATE '1970-01-01'
-- conflict: 'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`
-- edited: false
-- erased_keys: (SELECT 'none' AS hive_merge_digest)
-- events: `db`.`tgt__events`
-- oldest: 'N499168463:.'
-- stored_hash: t.`row_hash`
-- unfinished: ''
