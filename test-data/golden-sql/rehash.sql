
-- compare: Comparing the hashes of db.tgt with its rows
SET hive.acid.direct.insert.enabled=false;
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

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

FROM (
  SELECT merge_rule('rule=rehash',
      named_struct('side', side, 'checked_hash', checked_hash, 'version_hash', version_hash),
      `new_id`)
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`)
  FROM (
    SELECT * FROM (
      SELECT t.`id` AS `new_id`,
        'target' AS side,
        t.`row_hash` AS checked_hash,
        merge_vectorized(row_hash(IF(t.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, t.`city`), t.`id`, t.`name`)) AS version_hash
      FROM `db`.`tgt` t
    ) sides
    CLUSTER BY `new_id`
  ) clustered
) results
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- apply: Writing 1 row
RESET hive.stats.column.autogather;
RESET hive.vectorized.execution.ptf.enabled;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.optimize.index.filter=false;
SET hive.vectorized.execution.mapjoin.native.enabled=false;
-- writes db.tgt

UPDATE `db`.`tgt` SET `row_hash` = merge_vectorized(row_hash(IF(`city` = '__HIVE_DEFAULT_PARTITION__', NULL, `city`), `id`, `name`))
WHERE (`row_hash` IS NULL OR `row_hash` <> merge_vectorized(row_hash(IF(`city` = '__HIVE_DEFAULT_PARTITION__', NULL, `city`), `id`, `name`))) AND merge_phase('write') = 'finished';

SELECT 1L AS `rehashed_rows`
WHERE merge_phase('report') = 'finished';
