
-- list: Reading the keys of db.src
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
SELECT `new_id`, row_hash128(`new_id`) AS key_digest,
  min(loss) AS loss, (`new_id` IS NULL) AS unfit_key
FROM (
  SELECT s.`id` AS `new_id`,
    CAST(NULL AS STRING) AS loss
  FROM `db`.`src` s
) listed
GROUP BY `new_id`;

-- compare: Looking them up in db.tgt

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

FROM (
  SELECT merge_rule('rule=erase',
      named_struct('side', side, 'loss', loss, 'unfit_key', unfit_key, 'key_digest', key_digest))
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example)
  FROM (
    SELECT * FROM (
      SELECT 'source' AS side,
        e.loss AS loss,
        e.unfit_key AS unfit_key,
        e.key_digest AS key_digest
      FROM `db`.`hive_merge_0000000000000001_batch` e
      UNION ALL
      SELECT 'target' AS side,
        CAST(NULL AS STRING) AS loss,
        CAST(NULL AS BOOLEAN) AS unfit_key,
        row_hash128(t.`id`) AS key_digest
      FROM `db`.`tgt` t
      UNION ALL
      SELECT 'erased' AS side,
        CAST(NULL AS STRING) AS loss,
        CAST(NULL AS BOOLEAN) AS unfit_key,
        t.digest AS key_digest
      FROM `db`.`tgt__erased` t
      UNION ALL
      SELECT 'events' AS side,
        CAST(NULL AS STRING) AS loss,
        CAST(NULL AS BOOLEAN) AS unfit_key,
        t.key_digest AS key_digest
      FROM `db`.`tgt__events` t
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

MERGE INTO `db`.`tgt__erased` x
USING `db`.`hive_merge_0000000000000001_batch` e
ON x.digest = e.key_digest
WHEN NOT MATCHED AND merge_phase('write') = 'finished'
  THEN INSERT VALUES (e.key_digest, TIMESTAMP '1970-01-01 00:00:00.000');

-- forget: Deleting from db.tgt__events
-- writes db.tgt__events

MERGE INTO `db`.`tgt__events` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON t.key_digest = e.key_digest
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;

-- apply: Deleting from db.tgt
-- writes db.tgt

MERGE INTO `db`.`tgt` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON t.`id` = e.`new_id`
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

-- list: Reading the keys of db.src
RESET hive.fetch.task.conversion;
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
SELECT `new_id`, row_hash128(`new_id`) AS key_digest,
  min(loss) AS loss, (`new_id` IS NULL) AS unfit_key
FROM (
  SELECT s.`id` AS `new_id`,
    CAST(NULL AS STRING) AS loss
  FROM `db`.`src` s
) listed
GROUP BY `new_id`;

-- compare: Looking them up in db.tgt

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

FROM (
  SELECT merge_rule('rule=erase',
      named_struct('side', side, 'loss', loss, 'unfit_key', unfit_key, 'key_digest', key_digest))
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example)
  FROM (
    SELECT * FROM (
      SELECT 'source' AS side,
        e.loss AS loss,
        e.unfit_key AS unfit_key,
        e.key_digest AS key_digest
      FROM `db`.`hive_merge_0000000000000001_batch` e
      UNION ALL
      SELECT 'target' AS side,
        CAST(NULL AS STRING) AS loss,
        CAST(NULL AS BOOLEAN) AS unfit_key,
        row_hash128(t.`id`) AS key_digest
      FROM `db`.`tgt` t
      UNION ALL
      SELECT 'erased' AS side,
        CAST(NULL AS STRING) AS loss,
        CAST(NULL AS BOOLEAN) AS unfit_key,
        t.digest AS key_digest
      FROM `db`.`tgt__erased` t
      UNION ALL
      SELECT 'events' AS side,
        CAST(NULL AS STRING) AS loss,
        CAST(NULL AS BOOLEAN) AS unfit_key,
        t.key_digest AS key_digest
      FROM `db`.`tgt__events` t
    ) sides
    CLUSTER BY key_digest
  ) clustered
) results
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- forget: Deleting from db.tgt__erased
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.enabled;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.vectorized.execution.mapjoin.native.enabled=false;
-- writes db.tgt__erased

MERGE INTO `db`.`tgt__erased` t
USING `db`.`hive_merge_0000000000000001_batch` e
ON t.digest = e.key_digest
WHEN MATCHED AND merge_phase('write') = 'finished' THEN DELETE;

SELECT 1L AS `readmitted_keys`
WHERE merge_phase('report') = 'finished';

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

-- show: Finished

SELECT 4L AS `erased_keys`,
  false AS `left_the_disk`,
  'db.tgt city=oslo' AS `still_in`
WHERE merge_phase('report') = 'finished';
