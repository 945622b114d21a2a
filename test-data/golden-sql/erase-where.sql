
-- list: Reading the keys of db.tgt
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
SELECT key_digest, max(unfit_key) AS unfit_key
FROM (
  SELECT key_digest, unfit_key FROM (
    SELECT `new_id`, row_hash128(`new_id`) AS key_digest,
      min(loss) AS loss, (`new_id` IS NULL) AS unfit_key
    FROM (
      SELECT s.`id` AS `new_id`,
        CAST(NULL AS STRING) AS loss
      FROM `db`.`tgt` s
      WHERE id IN (7, 8)
    ) listed
    GROUP BY `new_id`
  ) stored
  UNION ALL
  SELECT hive_merge_digest AS key_digest, hive_merge_unfit AS unfit_key
  FROM (
    SELECT IF(merge_field(t.source_row, 'id', 'INT') IS NULL, t.row_digest, t.key_digest) AS hive_merge_digest,
      (merge_field(t.source_row, 'id', 'INT') IS NULL) AS hive_merge_unfit,
      merge_field(t.source_row, 'id', 'INT') AS `id`
    FROM `db`.`tgt__rejected` t
  ) s
  WHERE (id IN (7, 8))
  UNION ALL
  SELECT k.key_digest, k.unfit_key
  FROM (
    SELECT hive_merge_digest AS key_digest, hive_merge_unfit AS unfit_key
    FROM (
      SELECT row_hash128(`new_id`) AS hive_merge_digest,
        false AS hive_merge_unfit,
        `new_id` AS `id`
      FROM (
        SELECT merge_cast(s.`id`, 'INT') AS `new_id`
        FROM (
          SELECT stack(2, '7', '8')
            AS (`id`)
        ) s
      ) spelt
    ) s
    WHERE (id IN (7, 8))
  ) k
  LEFT SEMI JOIN `db`.`tgt__events` m ON m.key_digest = k.key_digest
) found
GROUP BY key_digest;

-- compare: Looking them up in db.tgt

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

FROM (
  SELECT merge_rule('rule=erase',
      named_struct('side', side, 'unfit_key', unfit_key, 'key_digest', key_digest))
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example)
  FROM (
    SELECT * FROM (
      SELECT 'source' AS side,
        e.unfit_key AS unfit_key,
        e.key_digest AS key_digest
      FROM `db`.`hive_merge_0000000000000001_batch` e
      UNION ALL
      SELECT 'target' AS side,
        CAST(NULL AS BOOLEAN) AS unfit_key,
        row_hash128(t.`id`) AS key_digest
      FROM `db`.`tgt` t
      UNION ALL
      SELECT 'events' AS side,
        CAST(NULL AS BOOLEAN) AS unfit_key,
        t.key_digest AS key_digest
      FROM `db`.`tgt__events` t
      UNION ALL
      SELECT 'rejected' AS side,
        (merge_field(t.source_row, 'id', 'INT') IS NULL) AS unfit_key,
        IF(merge_field(t.source_row, 'id', 'INT') IS NULL, t.row_digest, t.key_digest) AS key_digest
      FROM `db`.`tgt__rejected` t
    ) sides
    CLUSTER BY key_digest
  ) clustered
) results
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- suppress: Found 4 keys with 3 rows. Noting the keys in db.tgt__erased, so that merges leave them out
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.enabled;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.vectorized.execution.mapjoin.native.enabled=false;
-- writes db.tgt__erased

CREATE TABLE IF NOT EXISTS `db`.`tgt__erased` (
  digest STRING, erased_at TIMESTAMP)
COMMENT 'Digests of erased keys, which merges leave out'
STORED AS ORC TBLPROPERTIES (
  'hive_merge.format'='1',
  'hive_merge.key'='`id` number',
  'transactional'='true',
  'transactional_properties'='default');

MERGE INTO `db`.`tgt__erased` x
USING `db`.`hive_merge_0000000000000001_batch` e
ON x.digest = e.key_digest
WHEN NOT MATCHED AND NOT e.unfit_key AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (e.key_digest, TIMESTAMP '1970-01-01 00:00:00.000');

-- forget: Deleting from db.tgt__events
-- writes db.tgt__events

MERGE INTO `db`.`tgt__events` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON t.key_digest = e.key_digest
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;

-- discard: Deleting from db.tgt__rejected
-- may write db.tgt__rejected

MERGE INTO `db`.`tgt__rejected` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON IF(merge_field(t.source_row, 'id', 'INT') IS NULL, t.row_digest, t.key_digest) = e.key_digest
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;

-- apply: Deleting from db.tgt
-- writes db.tgt

MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON row_hash128(t.`id`) = e.key_digest
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;

-- search: Looking for erased keys in the files of db.tgt
RESET hive.acid.direct.insert.enabled;
RESET hive.cbo.enable;
RESET hive.exec.dynamic.partition.mode;
RESET hive.io.sarg.cache.max.weight.mb;
RESET hive.locks.max.partitions;
RESET hive.mapjoin.hybridgrace.hashtable;
RESET hive.merge.cardinality.check;
RESET hive.optimize.index.filter;
RESET hive.support.quoted.identifiers;
RESET hive.tez.bigtable.minsize.semijoin.reduction;
RESET hive.tez.dynamic.semijoin.reduction.multicolumn;
RESET hive.tez.dynamic.semijoin.reduction.threshold;
RESET hive.vectorized.adaptor.suppress.evaluate.exceptions;
RESET hive.vectorized.execution.mapjoin.native.enabled;
SET hive.fetch.task.conversion=more;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_digests` STORED AS ORC AS
SELECT digest FROM `db`.`tgt__erased` erased;

SELECT merge_search() AS progress;

-- compact: Finished

SELECT 4L AS `listed_keys`,
  3L AS `erased_rows`,
  2L AS `erased_events`,
  2L AS `compactions`
WHERE merge_phase('report') = 'finished';
