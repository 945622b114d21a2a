
-- list: Reading the keys of db.tgt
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
SELECT key_digest, max(finding) AS finding
FROM (
  SELECT key_digest, finding FROM (
    SELECT `new_id`, row_hash128(`new_id`) AS key_digest,
      CASE WHEN min(loss) IS NOT NULL THEN 'lossy_cast' WHEN `new_id` IS NULL THEN 'null_key' ELSE 'keys' END AS finding
    FROM (
      SELECT s.`id` AS `new_id`,
        CAST(NULL AS STRING) AS loss
      FROM `db`.`tgt` s
      WHERE id IN (7, 8)
    ) listed
    GROUP BY `new_id`
  ) stored
  UNION ALL
  SELECT hive_merge_digest AS key_digest, hive_merge_finding AS finding
  FROM (
    SELECT IF(merge_field(t.source_row, 'id', 'INT') IS NULL, t.row_digest, t.key_digest) AS hive_merge_digest,
      IF(merge_field(t.source_row, 'id', 'INT') IS NULL, 'keyless_rows', 'keys') AS hive_merge_finding,
      merge_field(t.source_row, 'id', 'INT') AS `id`
    FROM `db`.`tgt__rejected` t
  ) s
  WHERE (id IN (7, 8))
  UNION ALL
  SELECT k.key_digest, k.finding
  FROM (
    SELECT hive_merge_digest AS key_digest, hive_merge_finding AS finding
    FROM (
      SELECT row_hash128(`new_id`) AS hive_merge_digest,
        'keys' AS hive_merge_finding,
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

-- suppress: Found 1 key with 0 rows. Noting the keys in db.tgt__erased, so that merges leave them out
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.enabled;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.vectorized.execution.mapjoin.native.enabled=false;

-- create_erased
CREATE TABLE IF NOT EXISTS `db`.`tgt__erased` (
  digest STRING, erased_at TIMESTAMP)
COMMENT 'Digests of erased keys, which merges leave out'
STORED AS ORC TBLPROPERTIES (
  'hive_merge.format'='1',
  'hive_merge.key'='`id` number',
  'transactional'='true',
  'transactional_properties'='default');

-- suppress writes db.tgt__erased
MERGE INTO `db`.`tgt__erased` x
USING `db`.`hive_merge_0000000000000001_batch` e
ON x.digest = e.key_digest
WHEN NOT MATCHED AND e.finding = 'keys' AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (e.key_digest, TIMESTAMP '1970-01-01 00:00:00');

-- discard: Deleting from db.tgt__rejected

-- reject may write db.tgt__rejected
MERGE INTO `db`.`tgt__rejected` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON IF(merge_field(t.source_row, 'id', 'INT') IS NULL, t.row_digest, t.key_digest) = e.key_digest
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;

-- delete: Deleting from db.tgt

-- apply may write db.tgt
MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON row_hash128(t.`id`) = e.key_digest
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;
