
-- compare: Checking db.tgt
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

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_summary` (
  finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT,
  hash_sum STRING, first_example STRING, last_example STRING
) STORED AS ORC;

FROM (
  SELECT merge_rule('rule=check&type=DATE&stores_starts=true&hashes=true',
      named_struct('side', side, 'checked_hash', checked_hash, 'version_hash', version_hash,
      'version_from', version_from, 'version_to', version_to),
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
        merge_vectorized(row_hash(IF(t.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, t.`city`), t.`id`, t.`name`)) AS version_hash,
        t.`valid_from` AS version_from,
        t.`valid_to` AS version_to
      FROM `db`.`tgt` t
    ) sides
    CLUSTER BY `new_id`
  ) clustered
) results
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- show: Listing the faults
RESET hive.acid.direct.insert.enabled;
RESET hive.cbo.enable;
RESET hive.io.sarg.cache.max.weight.mb;
RESET hive.locks.max.partitions;
RESET hive.mapjoin.hybridgrace.hashtable;
RESET hive.merge.cardinality.check;
RESET hive.optimize.index.filter;
RESET hive.stats.column.autogather;
RESET hive.tez.bigtable.minsize.semijoin.reduction;
RESET hive.tez.dynamic.semijoin.reduction.multicolumn;
RESET hive.tez.dynamic.semijoin.reduction.threshold;
RESET hive.vectorized.adaptor.suppress.evaluate.exceptions;
RESET hive.vectorized.execution.enabled;
RESET hive.vectorized.execution.ptf.enabled;
RESET orc.compress;
RESET orc.dictionary.key.threshold;

SELECT stack(2,
  'overlap', 2L, '7',
  'overlap', 2L, '8')
  AS (`fault`, `keys_in_all`, `faulty_key`);

SELECT stack(2,
  'blocks', 'hive.txn.manager', 'is null, but ACID tables need DbTxnManager',
  'risks', 'hive.execution.engine', 'is not tez, the only engine that is tested')
  AS (`verdict`, `setting`, `reason`)
WHERE merge_phase('report') = 'finished';
