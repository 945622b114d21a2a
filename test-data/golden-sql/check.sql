
-- check: Checking db.tgt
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

-- report
SELECT stack(2,
  'blocks', 'hive.txn.manager', 'is null, but ACID tables need DbTxnManager',
  'risks', 'hive.execution.engine', 'is not tez, the only engine that is tested') AS (verdict, setting, reason)
WHERE merge_phase('report') = 'finished';

-- audit
SELECT fault, keys_in_all, faulty_key
FROM (
  SELECT fault, faulty_key, count(*) OVER (PARTITION BY fault) AS keys_in_all,
    row_number() OVER (PARTITION BY fault ORDER BY faulty_key) AS place
  FROM (
    SELECT DISTINCT fault, faulty_key
    FROM (
      SELECT coalesce(CAST(`new_id` AS STRING), 'NULL') AS faulty_key,
        null_key, stale_hash, wrong_current, holds, starts_at, ends_at, value_hash,
        sum(is_open) OVER (PARTITION BY `new_id`) AS open_rows,
        lag(ends_at) OVER (PARTITION BY `new_id`, holds ORDER BY starts_at, is_open, ends_at) AS last_end,
        lag(value_hash) OVER (PARTITION BY `new_id`, holds ORDER BY starts_at, is_open, ends_at) AS last_hash
      FROM (
        SELECT t.`id` AS `new_id`,
          (t.`id` IS NULL) AS null_key,
          t.`valid_from` AS starts_at, t.`valid_to` AS ends_at,
          IF(t.`valid_to` IS NULL, 1, 0) AS is_open,
          IF(t.`valid_to` <= t.`valid_from`, false, true) AS holds,
          merge_vectorized(row_hash(IF(t.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, t.`city`), t.`id`, t.`name`)) AS value_hash,
          (t.`row_hash` IS NULL OR t.`row_hash` <> merge_vectorized(row_hash(IF(t.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, t.`city`), t.`id`, t.`name`))) AS stale_hash,
          false AS wrong_current
        FROM `db`.`tgt` t
      ) narrow
    ) neighboured
    LATERAL VIEW explode(split(concat_ws(',',
      IF(null_key, 'null_key', NULL),
      IF(open_rows > 1, 'two_open_rows', NULL),
      IF(stale_hash, 'stale_hash', NULL),
      IF(wrong_current, 'wrong_current', NULL),
      IF(ends_at < starts_at, 'inverted_interval', NULL),
      IF(ends_at = starts_at, 'empty_interval', NULL),
      IF(starts_at IS NULL, 'missing_start', NULL),
      IF(holds AND last_hash IS NOT NULL AND (last_end IS NULL OR last_end > starts_at), 'overlap', NULL),
      IF(holds AND last_hash = value_hash AND last_end = starts_at, 'needless_version', NULL)), ',')) faults AS fault
  ) found
  WHERE fault <> ''
) counted
WHERE place <= 100
ORDER BY fault, faulty_key;
