
-- judge: Comparing db.src with db.tgt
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

-- create_wanted
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from BIGINT, version_to BIGINT, next_from BIGINT, next_to BIGINT,
  event_order STRING,
  `new_id` INT
) STORED AS ORC;

-- create_edits
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from BIGINT, version_to BIGINT, next_from BIGINT, next_to BIGINT,
  `new_id` INT, `new_city` STRING, `new_name` STRING, `new_changed` DATE
) STORED AS ORC;

-- judge
FROM (
  SELECT merge_verdict(named_struct(
      'scd', 1, 'source_rows', source_rows, 'least_hash', least_hash,
      'greatest_hash', greatest_hash, 'loss', loss, 'lossy_columns', lossy_columns,
      'versions', versions, 'partitions', partitions, 'new_partitions', new_partitions,
      'wide_rows', wide_rows),
      `new_id`)
    AS (finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order,
      key_count, source_rows, event_count, covered_keys, hash_sum, example,
      source_row, `new_id`)
  FROM (
    SELECT `new_id`,
      count(source_hash) AS source_rows,
      min(source_hash) AS least_hash,
      max(source_hash) AS greatest_hash,
      min(loss) AS loss,
      collect_set(regexp_replace(loss, ' cannot hold [^\012]*', '')) AS lossy_columns,
      collect_list(IF(source_hash IS NULL,
        struct(stored_hash, stored_from, stored_to), NULL)) AS versions,
      collect_set(stored_in) AS partitions,
      collect_set(goes_to) AS new_partitions,
      collect_list(IF(source_row IS NULL, NULL, struct('', source_row))) AS wide_rows
    FROM (
      SELECT * FROM (
        SELECT s.`id` AS `new_id`,
          merge_vectorized(row_hash(IF(s.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`city`), s.`id`, s.`name`, s.`changed`)) AS source_hash,
          CAST(NULL AS BIGINT) AS stored_hash,
          CAST(NULL AS BIGINT) AS stored_from,
          CAST(NULL AS BIGINT) AS stored_to,
          merge_loss(
            'partition column city STRING', s.`city`, IF(length(s.`city`) = 0, NULL, s.`city`),
            'column changed DATE', s.`changed`, s.`changed`) AS loss,
          CAST(NULL AS STRING) AS stored_in,
          concat_ws('\001', coalesce(CAST(s.`city` AS STRING), '')) AS goes_to,
          merge_pack('...', s.`city`, s.`name`, s.`changed`) AS source_row
        FROM `db`.`src` s
        UNION ALL
        SELECT t.`id` AS `new_id`,
          CAST(NULL AS BIGINT) AS source_hash,
          t.`row_hash` AS stored_hash,
          CAST(NULL AS BIGINT) AS stored_from,
          CAST(NULL AS BIGINT) AS stored_to,
          CAST(NULL AS STRING) AS loss,
          coalesce(CAST(t.`city` AS STRING), '') AS stored_in,
          CAST(NULL AS STRING) AS goes_to,
          CAST(NULL AS BINARY) AS source_row
        FROM `db`.`tgt` t
        LEFT SEMI JOIN (
          SELECT s.`id` AS `new_id` FROM `db`.`src` s
        ) b ON t.`id` = b.`new_id`
      ) sides
      CLUSTER BY `new_id`
    ) clustered
    GROUP BY `new_id`
  ) evidence
) verdicts
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order, `new_id`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, `new_id`,
    merge_unpack(source_row, 0, 'STRING'), merge_unpack(source_row, 1, 'STRING'),
    merge_unpack(source_row, 2, 'DATE')
  WHERE key_count IS NULL AND finding IN ('close', 'reopen', 'remove', 'probe', 'add')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- judge: Comparing db.src with db.tgt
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

-- create_wanted
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from DATE, version_to DATE, next_from DATE, next_to DATE,
  event_order STRING,
  `new_id` INT
) STORED AS ORC;

-- create_edits
CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT,
  version_from DATE, version_to DATE, next_from DATE, next_to DATE,
  `new_id` INT, `new_city` STRING, `new_name` STRING, `new_changed` DATE, `new_note` STRING
) STORED AS ORC;

-- judge
FROM (
  SELECT merge_verdict(named_struct(
      'scd', 2, 'oldest', 'N499168463:.', 'source_rows', source_rows, 'least_hash', least_hash,
      'greatest_hash', greatest_hash, 'loss', loss, 'lossy_columns', lossy_columns,
      'versions', versions, 'events', events, 'partitions', partitions,
      'new_partitions', new_partitions, 'wide_rows', wide_rows),
      `new_id`)
    AS (finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order,
      key_count, source_rows, event_count, covered_keys, hash_sum, example,
      source_row, `new_id`)
  FROM (
    SELECT `new_id`,
      count(source_hash) AS source_rows,
      min(source_hash) AS least_hash,
      max(source_hash) AS greatest_hash,
      min(loss) AS loss,
      collect_set(regexp_replace(loss, ' cannot hold [^\012]*', '')) AS lossy_columns,
      collect_list(IF(source_hash IS NULL AND event_order IS NULL,
        struct(stored_hash, stored_from, stored_to), NULL)) AS versions,
      collect_list(IF(source_hash IS NULL AND event_order IS NULL, NULL,
        struct(event_hash, event_time, event_order, event_batch))) AS events,
      collect_set(stored_in) AS partitions,
      collect_set(goes_to) AS new_partitions,
      collect_list(IF(source_row IS NULL, NULL, struct(event_order, source_row))) AS wide_rows
    FROM (
      SELECT * FROM (
        SELECT s.`new_id` AS `new_id`,
          merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
            s.`new_name`)) AS source_hash,
          CAST(NULL AS BIGINT) AS stored_hash,
          CAST(NULL AS DATE) AS stored_from,
          CAST(NULL AS DATE) AS stored_to,
          s.loss AS loss,
          merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
            s.`new_name`)) AS event_hash,
          s.event_time AS event_time,
          s.event_order AS event_order,
          CAST(NULL AS STRING) AS event_batch,
          CAST(NULL AS STRING) AS stored_in,
          concat_ws('\001', coalesce(CAST(s.`new_city` AS STRING), '')) AS goes_to,
          merge_pack('...-', s.`new_city`, s.`new_name`, s.`new_changed`) AS source_row
        FROM `db`.`hive_merge_0000000000000001_batch` s
        UNION ALL
        SELECT *, CAST(NULL AS BINARY) AS source_row FROM `db`.`hive_merge_0000000000000001_stored`
        UNION ALL
        SELECT *, CAST(NULL AS BINARY) AS source_row FROM `db`.`hive_merge_0000000000000001_events`
      ) sides
      CLUSTER BY `new_id`
    ) clustered
    GROUP BY `new_id`
  ) evidence
) verdicts
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, event_order, `new_id`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, `new_id`,
    merge_unpack(source_row, 0, 'STRING'), merge_unpack(source_row, 1, 'STRING'),
    merge_unpack(source_row, 2, 'DATE'), merge_unpack(source_row, 3, 'STRING')
  WHERE key_count IS NULL AND finding IN ('close', 'reopen', 'remove', 'probe', 'add')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;
