-- fingerprint ae72e36e5a4809b7934d601e21e287cf
-- watches [db.tgt, db.tgt__erased (new), db.tgt__events (new), db.tgt__ids (new)]

-- prepare: Merging db.src into db.tgt as type 2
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
SELECT s.`id` AS `new_id`, IF(s.`name` = 'same', NULL, s.`name`) AS `new_name`,
    IF(s.`city` = 'same', NULL, s.`city`) AS `new_city`,
  IF(CAST(s.`changed` AS TIMESTAMP) IS NULL, NULL, merge_order(s.`lsn`)) AS event_order,
  CAST(CAST(s.`changed` AS TIMESTAMP) AS DATE) AS event_time,
  concat('**', IF(s.`name` = 'same', '?', '.'), IF(s.`city` = 'same', '?', '.'), '*****') AS omissions,
  IF(CAST(CAST(s.`changed` AS TIMESTAMP) AS DATE) >= DATE '9999-12-31', 'column valid_to cannot hold a time at or after merge.open_end',
    merge_loss(
    'column changed TIMESTAMP', s.`changed`, CAST(s.`changed` AS TIMESTAMP))) AS loss
FROM `db`.`src` s;

-- gather: No keys need looking up first

-- judge: Comparing db.src with db.tgt
RESET orc.compress;
RESET orc.dictionary.key.threshold;

-- create_summary
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

-- create_wanted
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from DATE, version_to DATE, next_from DATE, next_to DATE,
  event_order STRING, version_id BIGINT, cells BINARY,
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
      'scd', 2, 'numbers_versions', true, 'whole_rows', true, 'cell_roles', '..cc.....',
      'oldest', '', 'source_rows', source_rows, 'least_hash', least_hash,
      'greatest_hash', greatest_hash, 'loss', loss, 'lossy_columns', lossy_columns,
      'versions', versions, 'events', events),
      `new_id`)
    AS (finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order,
      key_count, source_rows, event_count, covered_keys, hash_sum, example,
      version_id, cells, `new_id`)
  FROM (
    SELECT `new_id`,
      count(source_hash) AS source_rows,
      min(source_hash) AS least_hash,
      max(source_hash) AS greatest_hash,
      min(loss) AS loss,
      collect_set(regexp_replace(loss, ' cannot hold [^\012]*', '')) AS lossy_columns,
      collect_list(IF(source_hash IS NULL AND event_order IS NULL,
        struct(stored_hash, stored_from, stored_to, stored_id, cells), NULL)) AS versions,
      collect_list(IF(source_hash IS NULL AND event_order IS NULL, NULL,
        struct(event_hash, event_time, event_order, event_batch, cells))) AS events
    FROM (
      SELECT * FROM (
        SELECT s.`new_id` AS `new_id`,
          merge_vectorized(row_hash(s.`new_id`, s.`new_name`, s.`new_city`)) AS source_hash,
          CAST(NULL AS BIGINT) AS stored_hash,
          CAST(NULL AS DATE) AS stored_from,
          CAST(NULL AS DATE) AS stored_to,
          s.loss AS loss,
          CAST(NULL AS BIGINT) AS stored_id,
          merge_pack(s.omissions, s.`new_name`, s.`new_city`) AS cells,
          merge_vectorized(row_hash(s.`new_id`, s.`new_name`, s.`new_city`)) AS event_hash,
          s.event_time AS event_time,
          s.event_order AS event_order,
          CAST(NULL AS STRING) AS event_batch
        FROM `db`.`hive_merge_0000000000000001_batch` s
        UNION ALL
        SELECT t.`id` AS `new_id`,
          CAST(NULL AS BIGINT) AS source_hash,
          t.`row_hash` AS stored_hash,
          merge_boundary('read_start', t.`valid_from`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31') AS stored_from,
          merge_boundary('read_end', t.`valid_to`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31') AS stored_to,
          CAST(NULL AS STRING) AS loss,
          t.`sk` AS stored_id,
          merge_pack('**..*****', t.`name`, t.`city`) AS cells,
          CAST(NULL AS BIGINT) AS event_hash,
          CAST(NULL AS DATE) AS event_time,
          CAST(NULL AS STRING) AS event_order,
          CAST(NULL AS STRING) AS event_batch
        FROM `db`.`tgt` t
        LEFT SEMI JOIN (
          SELECT s.`new_id` AS `new_id` FROM `db`.`hive_merge_0000000000000001_batch` s
        ) b ON t.`id` = b.`new_id`
      ) sides
      CLUSTER BY `new_id`
    ) clustered
    GROUP BY `new_id`
  ) evidence
) verdicts
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order, version_id, cells, `new_id`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, `new_id`
  WHERE key_count IS NULL AND finding IN ('close', 'reopen', 'remove', 'probe')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- find_ids
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT finding, max(id), 0, 0, 0, NULL, NULL, NULL
FROM (
  SELECT 'stored_id' AS finding, 0L AS id
  UNION ALL
  SELECT 'stored_id' AS finding, t.`sk` AS id FROM `db`.`tgt` t
) ids
GROUP BY finding;

-- inspect: The batch passed all checks

-- fetch: Reading 2 new or changed rows
SET orc.compress=SNAPPY;
SET orc.dictionary.key.threshold=0;

-- widen_edits
ALTER TABLE `db`.`hive_merge_0000000000000001_edits` ADD COLUMNS (
  `new_name` STRING, `new_city` STRING, `new_sk` BIGINT);

-- fetch
FROM (
  SELECT 'add' AS edit, w.joins, w.next_from, w.next_to,
    w.version_hash AS judged_hash, merge_vectorized(row_hash(w.`new_id`, merge_unpack(w.cells, 2, 'STRING'), merge_unpack(w.cells, 3, 'STRING'))) AS found_hash,
    w.`new_id` AS `new_id`, merge_unpack(w.cells, 2, 'STRING') AS `new_name`,
      merge_unpack(w.cells, 3, 'STRING') AS `new_city`,
      coalesce(w.version_id, 1L + w.id_number) AS `new_sk`
  FROM (
    SELECT *, row_number() OVER (PARTITION BY version_id ORDER BY `new_id`, next_from) AS id_number
    FROM `db`.`hive_merge_0000000000000001_wanted`
    WHERE edit IN ('add', 'copy')
  ) w
  WHERE w.edit = 'add'
) fetched
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,
    `new_id`, `new_name`, `new_city`, `new_sk`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(judged_hash DIV 4294967296), ' ', sum(judged_hash % 4294967296)), NULL, NULL;

-- fetch_stored
FROM (
  SELECT IF(w.version_from = w.next_from, 'move', 'add') AS edit, w.joins, w.next_from, w.next_to,
    w.version_hash AS judged_hash, merge_vectorized(row_hash(t.`id`, merge_unpack(w.cells, 2, 'STRING'), merge_unpack(w.cells, 3, 'STRING'))) AS found_hash,
    t.`id` AS `new_id`, merge_unpack(w.cells, 2, 'STRING') AS `new_name`,
      merge_unpack(w.cells, 3, 'STRING') AS `new_city`,
      coalesce(w.version_id, 1L + w.id_number) AS `new_sk`
  FROM `db`.`tgt` t
  JOIN (
    SELECT *, row_number() OVER (PARTITION BY version_id ORDER BY `new_id`, next_from) AS id_number
    FROM `db`.`hive_merge_0000000000000001_wanted`
    WHERE edit IN ('add', 'copy')
  ) w ON t.`id` = w.`new_id`
    AND IF(merge_boundary('read_end', t.`valid_to`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31') <= merge_boundary('read_start', t.`valid_from`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31'), NULL, merge_boundary('read_start', t.`valid_from`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31')) = w.version_from
  WHERE w.edit = 'copy'
) fetched
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,
    `new_id`, `new_name`, `new_city`, `new_sk`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(judged_hash DIV 4294967296), ' ', sum(judged_hash % 4294967296)), NULL, NULL;

-- remember: Recording 2 new events in db.tgt__events
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

-- create_memory
CREATE TABLE IF NOT EXISTS `db`.`tgt__events` (
  key_digest STRING, event_order STRING, event_time DATE, event_hash BIGINT, batch STRING, event_values BINARY)
COMMENT 'The memory of events, by which merges place late ones'
STORED AS ORC TBLPROPERTIES (
  'hive_merge.format'='2',
  'hive_merge.key'='`id` number',
  'hive_merge.listed'='true',
  'hive_merge.sequence'='type 2 in DATE by number, dated apart',
  'hive_merge.target_created'='0',
  'transactional'='true',
  'transactional_properties'='default');

-- remember writes db.tgt__events
INSERT INTO `db`.`tgt__events`
SELECT w.key_digest, w.event_order, w.next_from, w.version_hash, 'monday', w.cells
FROM (
  SELECT edit, row_hash128(`new_id`) AS key_digest,
    event_order, next_from, version_hash, cells
  FROM `db`.`hive_merge_0000000000000001_wanted`
  WHERE edit IN ('remember', 'forget')
) w
WHERE merge_phase('write') = 'finished';

-- reserve: Reserving 1 id in db.tgt__ids

-- create_ids
CREATE TABLE IF NOT EXISTS `db`.`tgt__ids` (
  last_id BIGINT)
COMMENT 'The highest version id that each merge reserved'
STORED AS ORC TBLPROPERTIES (
  'hive_merge.format'='1',
  'transactional'='true',
  'transactional_properties'='default');

-- reserve writes db.tgt__ids
INSERT INTO `db`.`tgt__ids` SELECT 2L WHERE merge_phase('write') = 'finished';

-- apply: Writing 3 keys to db.tgt
SET hive.stats.column.autogather=false;

-- apply writes db.tgt
MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_edits` e
ON t.`id` = e.`new_id`
  AND IF(merge_boundary('read_end', t.`valid_to`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31') <= merge_boundary('read_start', t.`valid_from`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31'), NULL, merge_boundary('read_start', t.`valid_from`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31')) = IF(e.joins = 'start', e.version_from, NULL)
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'move', 'probe')
      AND t.`row_hash` = e.version_hash
      AND merge_boundary('read_start', t.`valid_from`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31') <=> e.version_from
      AND merge_boundary('read_end', t.`valid_to`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31') <=> e.version_to),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit <> 'remove' AND merge_phase('write') = 'finished'
  THEN UPDATE SET `valid_to` = merge_boundary('write_end', e.next_to, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31'), `live` = CAST(IF(e.next_to IS NULL, 'Y', 'N') AS CHAR(1)), `loaded` = CAST('1970-01-01 00:00:00.000' AS TIMESTAMP)
WHEN MATCHED AND e.edit = 'remove' AND merge_phase('write') = 'finished' THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'move', 'probe'),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit IN ('add', 'move') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_sk`, `new_id`, `new_name`, `new_city`, e.version_hash,
    merge_boundary('write_start', e.next_from, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31'),
    merge_boundary('write_end', e.next_to, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31'),
    CAST(IF(e.next_to IS NULL, 'Y', 'N') AS CHAR(1)),
    CAST('1970-01-01 00:00:00.000' AS TIMESTAMP));

-- verify: Another writer changed db.tgt at the same time. Looking for duplicates
SET hive.vectorized.execution.ptf.enabled=false;

-- recheck
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT 'doubled', count(*), 0, 0, 0, NULL, min(example), max(example)
FROM (
  SELECT coalesce(CAST(t.`id` AS STRING), 'NULL') AS example
  FROM `db`.`tgt` t
  LEFT SEMI JOIN `db`.`hive_merge_0000000000000001_edits` e ON t.`id` = e.`new_id`
  WHERE merge_boundary('read_end', t.`valid_to`, 'STRING', 'yyyy-MM-dd', 'day', '9999-12-31') IS NULL
  GROUP BY t.`id`
  HAVING count(*) > 1
) found;
