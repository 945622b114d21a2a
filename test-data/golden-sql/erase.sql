
-- list: Reading the keys of db.src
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
SELECT `new_id`, row_hash128(`new_id`) AS key_digest,
  CASE WHEN min(loss) IS NOT NULL THEN 'lossy_cast' WHEN `new_id` IS NULL THEN 'null_key' ELSE 'keys' END AS finding
FROM (
  SELECT s.`id` AS `new_id`,
    CAST(NULL AS STRING) AS loss
  FROM `db`.`src` s
) listed
GROUP BY `new_id`;

-- count: Looking them up in db.tgt

-- create_summary
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

-- count
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT finding, found, 0, 0, 0, NULL, NULL, NULL
FROM (
  SELECT stack(8, 'counted', 1L,
    'lossy_cast', `lossy_cast`, 'null_key', `null_key`, 'keys', `keys`,
    'keyless_rows', `keyless_rows`, 'rows', `rows`, 'known', `known`, 'events', `events`) AS (finding, found)
  FROM (
    SELECT sum(`lossy_cast`) AS `lossy_cast`, sum(`null_key`) AS `null_key`, sum(`keys`) AS `keys`,
      sum(`keyless_rows`) AS `keyless_rows`, sum(`rows`) AS `rows`, sum(`known`) AS `known`,
      sum(`events`) AS `events`
    FROM (
      SELECT sum(IF(finding = 'lossy_cast', 1, 0)) AS `lossy_cast`,
        sum(IF(finding = 'null_key', 1, 0)) AS `null_key`,
        sum(IF(finding = 'keys', 1, 0)) AS `keys`,
        sum(IF(finding = 'keyless_rows', 1, 0)) AS `keyless_rows`,
        sum(IF(finding = 'rows', 1, 0)) AS `rows`,
        sum(IF(finding = 'known', 1, 0)) AS `known`,
        sum(IF(finding = 'events', 1, 0)) AS `events`
      FROM (
        SELECT finding AS finding, key_digest AS digest FROM `db`.`hive_merge_0000000000000001_batch` t
        UNION ALL
        SELECT 'rows' AS finding, row_hash128(t.`id`) AS digest FROM `db`.`tgt` t
        UNION ALL
        SELECT 'known' AS finding, digest AS digest FROM `db`.`tgt__erased` t
        UNION ALL
        SELECT 'events' AS finding, key_digest AS digest FROM `db`.`tgt__events` t
      ) sides
      GROUP BY digest
    ) by_key
    WHERE `lossy_cast` + `null_key` + `keys` + `keyless_rows` > 0
  ) totals
) counted;

-- suppress: Found 4 keys with 3 rows. Noting the keys in db.tgt__erased, so that merges leave them out
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.enabled;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.vectorized.execution.mapjoin.native.enabled=false;

-- suppress writes db.tgt__erased
MERGE INTO `db`.`tgt__erased` x
USING `db`.`hive_merge_0000000000000001_batch` e
ON x.digest = e.key_digest
WHEN NOT MATCHED AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (e.key_digest, TIMESTAMP '1970-01-01 00:00:00');

-- forget: Deleting from db.tgt__events

-- forget writes db.tgt__events
MERGE INTO `db`.`tgt__events` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON t.key_digest = e.key_digest
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;

-- delete: Deleting from db.tgt

-- apply writes db.tgt
MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON t.`id` = e.`new_id`
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;

-- search: Looking for erased keys in the files of db.tgt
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

-- copy_digests
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_digests` STORED AS ORC AS
SELECT digest FROM `db`.`tgt__erased` erased;

-- compact: Finished
RESET hive.fetch.task.conversion;

-- report
SELECT 4L AS listed_keys,
  3L AS erased_rows,
  2L AS erased_events,
  2L AS compactions
WHERE merge_phase('report') = 'finished';

-- readmit: Deleting from db.tgt__erased
SET hive.cbo.enable=true;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.io.sarg.cache.max.weight.mb=0;
SET hive.locks.max.partitions=200;
SET hive.mapjoin.hybridgrace.hashtable=false;
SET hive.merge.cardinality.check=false;
SET hive.optimize.index.filter=false;
SET hive.support.quoted.identifiers=column;
SET hive.tez.bigtable.minsize.semijoin.reduction=1;
SET hive.tez.dynamic.semijoin.reduction.multicolumn=false;
SET hive.tez.dynamic.semijoin.reduction.threshold=-1000000;
SET hive.vectorized.adaptor.suppress.evaluate.exceptions=false;
SET hive.vectorized.execution.mapjoin.native.enabled=false;

-- report
SELECT 1L AS readmitted_keys
WHERE merge_phase('report') = 'finished';

-- forget writes db.tgt__erased
MERGE INTO `db`.`tgt__erased` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON t.digest = e.key_digest
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;

-- status: Finished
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

-- report
SELECT 4L AS erased_keys,
  false AS left_the_disk,
  'db.tgt city=oslo' AS still_in
WHERE merge_phase('report') = 'finished';
