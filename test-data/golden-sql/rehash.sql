
-- compare: Comparing the hashes of db.tgt with its rows
SET hive.cbo.enable=true;
SET hive.io.sarg.cache.max.weight.mb=0;
SET hive.locks.max.partitions=200;
SET hive.mapjoin.hybridgrace.hashtable=false;
SET hive.merge.cardinality.check=false;
SET hive.stats.column.autogather=false;
SET hive.support.quoted.identifiers=column;
SET hive.tez.bigtable.minsize.semijoin.reduction=1;
SET hive.tez.dynamic.semijoin.reduction.multicolumn=false;
SET hive.tez.dynamic.semijoin.reduction.threshold=-1000000;
SET hive.vectorized.adaptor.suppress.evaluate.exceptions=false;
SET hive.vectorized.execution.ptf.enabled=false;

-- create_summary
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

-- count
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
SELECT 'counted', count(*), 0, 0, 0, NULL, min(example), max(example)
FROM (
  SELECT '' AS example FROM `db`.`tgt` t WHERE t.`row_hash` IS NULL OR t.`row_hash` <> merge_vectorized(row_hash(IF(t.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, t.`city`), t.`id`, t.`name`))
) found;

-- rehash: Writing 3 rows
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.ptf.enabled;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.optimize.index.filter=false;
SET hive.vectorized.execution.mapjoin.native.enabled=false;

-- apply writes db.tgt
UPDATE `db`.`tgt` SET `row_hash` = merge_vectorized(row_hash(IF(`city` = '__HIVE_DEFAULT_PARTITION__', NULL, `city`), `id`, `name`))
WHERE (`row_hash` IS NULL OR `row_hash` <> merge_vectorized(row_hash(IF(`city` = '__HIVE_DEFAULT_PARTITION__', NULL, `city`), `id`, `name`))) AND merge_phase('write') = 'finished';

-- report
SELECT 3L AS rehashed_rows
WHERE merge_phase('report') = 'finished';
