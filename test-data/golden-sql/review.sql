
-- diff_list: Comparing the values of 3 keys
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

-- list_changes
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_changes` STORED AS ORC AS
SELECT `new_id` AS key_1,
  row_hash128(`new_id`) AS key_digest,
  coalesce(CAST(`new_id` AS STRING), 'NULL') AS key_text,
  is_count, place, changed_at, action, column_name, text_before, text_after
FROM (
  SELECT `new_id`,
    collect_list(struct(edit, version_from, version_to, next_from, next_to, texts)) AS versions
  FROM (
    SELECT t.`id` AS `new_id`, CAST(NULL AS STRING) AS edit,
      CAST(t.`valid_from` AS STRING) AS version_from,
      CAST(IF(t.`valid_to` >= DATE '9999-12-31', NULL, t.`valid_to`) AS STRING) AS version_to,
      CAST(NULL AS STRING) AS next_from, CAST(NULL AS STRING) AS next_to,
      merge_texts(IF(t.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, t.`city`), t.`name`, t.`changed`) AS texts
    FROM `db`.`tgt` t
    LEFT SEMI JOIN `db`.`hive_merge_0000000000000001_edits` e ON t.`id` = e.`new_id`
    WHERE (t.`valid_to` IS NULL OR t.`valid_to` >= DATE '2026-02-01')
    UNION ALL
    SELECT `new_id`, edit,
      CAST(version_from AS STRING) AS version_from, CAST(version_to AS STRING) AS version_to,
        CAST(next_from AS STRING) AS next_from, CAST(next_to AS STRING) AS next_to,
      merge_texts(IF(`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, `new_city`), `new_name`, `new_changed`) AS texts
    FROM `db`.`hive_merge_0000000000000001_edits`
  ) sides
  GROUP BY `new_id`
) by_key
LATERAL VIEW merge_changes(versions, CAST(NULL AS STRING), CAST(NULL AS STRING), 'city', 'name', 'changed') changes
  AS is_count, place, changed_at, action, column_name, text_before, text_after;

-- show: Counting the changes, and showing up to 100 keys

-- report
SELECT merge_phase('report') AS progress;

-- count_changes
SELECT action, column_name, `keys`
FROM (
  SELECT place, action, column_name, count(*) AS `keys`
  FROM `db`.`hive_merge_0000000000000001_changes`
  WHERE is_count
  GROUP BY place, action, column_name
) counts
ORDER BY place, column_name;

-- show_changes
SELECT c.action, c.key_text AS `key`, c.column_name,
  c.text_before AS old_value, c.text_after AS new_value
FROM `db`.`hive_merge_0000000000000001_changes` c
JOIN (
  SELECT key_digest, key_1
  FROM `db`.`hive_merge_0000000000000001_changes`
  WHERE NOT is_count AND place = 1
  ORDER BY key_1 LIMIT 100
) k ON c.key_digest = k.key_digest
WHERE NOT c.is_count
ORDER BY c.key_1, c.place;

-- changes: Reading what db.tgt recorded from 2026-02-01 on

-- list_changes
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_changes` STORED AS ORC AS
SELECT `new_id` AS key_1,
  row_hash128(`new_id`) AS key_digest,
  coalesce(CAST(`new_id` AS STRING), 'NULL') AS key_text,
  is_count, place, changed_at, action, column_name, text_before, text_after
FROM (
  SELECT `new_id`,
    collect_list(struct(edit, version_from, version_to, next_from, next_to, texts)) AS versions
  FROM (
    SELECT t.`id` AS `new_id`, CAST(NULL AS STRING) AS edit,
      CAST(t.`valid_from` AS STRING) AS version_from,
      CAST(IF(t.`valid_to` >= DATE '9999-12-31', NULL, t.`valid_to`) AS STRING) AS version_to,
      CAST(NULL AS STRING) AS next_from, CAST(NULL AS STRING) AS next_to,
      merge_texts(IF(t.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, t.`city`), t.`name`, t.`changed`) AS texts
    FROM `db`.`tgt` t
    WHERE NOT (t.`id` IS NULL) AND ((t.`valid_from` >= DATE '2026-02-01')
      OR (IF(t.`valid_to` >= DATE '9999-12-31', NULL, t.`valid_to`) >= DATE '2026-02-01'))
  ) sides
  GROUP BY `new_id`
) by_key
LATERAL VIEW merge_changes(versions, '2026-02-01', CAST(NULL AS STRING), 'city', 'name', 'changed') changes
  AS is_count, place, changed_at, action, column_name, text_before, text_after;
