-- fingerprint ae72e36e5a4809b7934d601e21e287cf
-- watches [db.tgt, db.tgt__erased (new), db.tgt__events (new), db.tgt__ids (new)]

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
SELECT s.`id` AS `new_id`, IF(s.`name` = 'same', NULL, s.`name`) AS `new_name`,
    IF(s.`city` = 'same', NULL, s.`city`) AS `new_city`,
  IF(CAST(s.`changed` AS TIMESTAMP) IS NULL, NULL, merge_order(s.`lsn`)) AS event_order,
  CAST(CAST(s.`changed` AS TIMESTAMP) AS DATE) AS event_time,
  concat('**', IF(s.`name` = 'same', '?', '.'), IF(s.`city` = 'same', '?', '.'), '*****') AS omissions,
  IF(CAST(CAST(s.`changed` AS TIMESTAMP) AS DATE) >= DATE '9999-12-31', 'column valid_to cannot hold a time at or after merge.open_end',
    merge_loss(
    'column changed TIMESTAMP', s.`changed`, CAST(s.`changed` AS TIMESTAMP))) AS loss
FROM `db`.`src` s;

-- compare: Comparing db.src with db.tgt
RESET orc.compress;
RESET orc.dictionary.key.threshold;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT, version_from STRING, version_to STRING, next_from STRING,
    next_to STRING, is_open BOOLEAN, keeps_stored BOOLEAN, event_order STRING,
    version_id BIGINT, cells BINARY, event_time DATE, key_digest STRING,
  `new_id` INT
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT, version_from STRING, version_to STRING, next_from STRING,
    next_to STRING, is_open BOOLEAN, keeps_stored BOOLEAN,
  `new_id` INT
) STORED AS ORC;

FROM (
  SELECT merge_rule('rule=merge&numbers_versions=true&type=STRING&time_format=yyyy-MM-dd&inclusive_end=day&open_end=9999-12-31&stores_starts=true&any_version=true&cells=..cc.....&whole_rows=true&sequence=true',
      named_struct('side', side, 'loss', loss, 'key_digest', key_digest, 'version_hash', version_hash,
      'version_from', version_from, 'version_to', version_to, 'version_id', version_id,
      'event_order', event_order, 'event_time', event_time, 'cells', cells),
      `new_id`)
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`)
  FROM (
    SELECT * FROM (
      SELECT s.`new_id` AS `new_id`,
        'source' AS side,
        s.loss AS loss,
        row_hash128(s.`new_id`) AS key_digest,
        merge_vectorized(row_hash(s.`new_id`, s.`new_name`, s.`new_city`)) AS version_hash,
        CAST(NULL AS STRING) AS version_from,
        CAST(NULL AS STRING) AS version_to,
        CAST(NULL AS BIGINT) AS version_id,
        s.event_order AS event_order,
        s.event_time AS event_time,
        merge_pack(s.omissions, s.`new_name`, s.`new_city`) AS cells
      FROM `db`.`hive_merge_0000000000000001_batch` s
      UNION ALL
      SELECT t.`id` AS `new_id`,
        'target' AS side,
        CAST(NULL AS STRING) AS loss,
        row_hash128(t.`id`) AS key_digest,
        t.`row_hash` AS version_hash,
        t.`valid_from` AS version_from,
        t.`valid_to` AS version_to,
        t.`sk` AS version_id,
        CAST(NULL AS STRING) AS event_order,
        CAST(NULL AS DATE) AS event_time,
        merge_pack('**..*****', t.`name`, t.`city`) AS cells
      FROM `db`.`tgt` t
      LEFT SEMI JOIN (
        SELECT s.`new_id` AS `new_id` FROM `db`.`hive_merge_0000000000000001_batch` s
      ) b ON t.`id` = b.`new_id`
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

-- inspect: The batch passed all checks

INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT finding, max(id), 0, 0, 0, NULL, NULL, NULL
FROM (
  SELECT 'stored_id' AS finding, 0L AS id
  UNION ALL
  SELECT 'stored_id' AS finding, t.`sk` AS id FROM `db`.`tgt` t
) ids
GROUP BY finding;

-- fetch: Reading 2 new or changed rows
SET orc.compress=SNAPPY;
SET orc.dictionary.key.threshold=0;

ALTER TABLE `db`.`hive_merge_0000000000000001_edits` ADD COLUMNS (
  `new_name` STRING, `new_city` STRING, `new_sk` BIGINT);

FROM (
  SELECT 'add' AS edit, w.joins, w.next_from, w.next_to, w.is_open, w.keeps_stored,
    w.version_hash AS compared_hash, merge_vectorized(row_hash(w.`new_id`, merge_unpack(w.cells, 2, 'STRING'), merge_unpack(w.cells, 3, 'STRING'))) AS found_hash,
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
  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to, is_open, keeps_stored,
    `new_id`, `new_name`, `new_city`, `new_sk`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(compared_hash DIV 4294967296), ' ', sum(compared_hash % 4294967296)), NULL, NULL;

FROM (
  SELECT 'copy' AS edit, w.joins, w.next_from, w.next_to, w.is_open, w.keeps_stored,
    w.version_hash AS compared_hash, merge_vectorized(row_hash(t.`id`, merge_unpack(w.cells, 2, 'STRING'), merge_unpack(w.cells, 3, 'STRING'))) AS found_hash,
    t.`id` AS `new_id`, merge_unpack(w.cells, 2, 'STRING') AS `new_name`,
      merge_unpack(w.cells, 3, 'STRING') AS `new_city`,
      coalesce(w.version_id, 1L + w.id_number) AS `new_sk`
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
    `new_id`, `new_name`, `new_city`, `new_sk`
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT 'fetched', count(*), 0, 0, 0,
    concat(sum(compared_hash DIV 4294967296), ' ', sum(compared_hash % 4294967296)), NULL, NULL;

-- remember: Recording 2 new events in db.tgt__events
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;
-- writes db.tgt__events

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

INSERT INTO `db`.`tgt__events`
SELECT w.key_digest, w.event_order, w.event_time, w.version_hash, 'db.src as merged at 1970-01-01T00:00:00Z', w.cells
FROM `db`.`hive_merge_0000000000000001_wanted` w
WHERE w.edit = 'remember' AND merge_phase('write') = 'finished';

-- reserve: Reserving 1 id in db.tgt__ids
-- writes db.tgt__ids

CREATE TABLE IF NOT EXISTS `db`.`tgt__ids` (
  last_id BIGINT)
COMMENT 'The highest version id that each merge reserved'
STORED AS ORC TBLPROPERTIES (
  'hive_merge.format'='1',
  'transactional'='true',
  'transactional_properties'='default');

INSERT INTO `db`.`tgt__ids` SELECT 2L WHERE merge_phase('write') = 'finished';

-- apply: Writing 3 keys to db.tgt
SET hive.stats.column.autogather=false;
-- writes db.tgt

MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_edits` e
ON t.`id` = e.`new_id`
  AND row_hash('version', t.`valid_from`, t.`valid_to`) = row_hash(e.joins, e.version_from, e.version_to)
WHEN MATCHED AND merge_guard(
    t.`id` IS NULL OR (NOT e.edit IN ('add', 'copy', 'probe')
      AND t.`row_hash` = e.version_hash
      AND t.`valid_from` <=> e.version_from
      AND t.`valid_to` <=> e.version_to),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit <> 'remove' AND merge_phase('write') = 'finished'
  THEN UPDATE SET `valid_to` = e.next_to, `live` = CAST(IF(e.is_open, 'Y', 'N') AS CHAR(1)), `loaded` = CAST('1970-01-01 00:00:00.000' AS TIMESTAMP)
WHEN MATCHED AND e.edit = 'remove' AND merge_phase('write') = 'finished' THEN DELETE
WHEN NOT MATCHED AND merge_guard(
    t.`id` IS NOT NULL OR e.edit IN ('add', 'copy', 'probe'),
    'MERGE_CONFLICT: db.tgt changed during the merge, and nothing was written. Run the merge again. Key:', e.`new_id`)
  AND e.edit IN ('add', 'copy') AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (
    `new_sk`, `new_id`, `new_name`, `new_city`, e.version_hash, e.next_from, e.next_to,
    CAST(IF(e.is_open, 'Y', 'N') AS CHAR(1)), CAST('1970-01-01 00:00:00.000' AS TIMESTAMP));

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
