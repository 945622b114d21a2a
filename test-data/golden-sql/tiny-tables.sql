
-- compare: tiny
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

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT, version_from BIGINT, version_to BIGINT, next_from BIGINT,
    next_to BIGINT, is_open BOOLEAN, keeps_stored BOOLEAN, event_order STRING,
    version_id BIGINT, cells BINARY,
  `new_id` INT
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT, version_from BIGINT, version_to BIGINT, next_from BIGINT,
    next_to BIGINT, is_open BOOLEAN, keeps_stored BOOLEAN,
  `new_id` INT, `new_city` STRING, `new_name` STRING, `new_changed` DATE
) STORED AS ORC;

FROM (
  SELECT merge_rule('',
      named_struct('side', side, 'partition_name', partition_name, 'loss', loss, 'version_hash', version_hash,
      'source_row', source_row),
      `new_id`)
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`)
  FROM (
    SELECT * FROM (
      SELECT s.`id` AS `new_id`,
        'source' AS side,
        concat_ws('\001', coalesce(CAST(s.`city` AS STRING), '')) AS partition_name,
        merge_loss(
          'partition column city STRING', s.`city`, IF(length(s.`city`) = 0, NULL, s.`city`),
          'column changed DATE', s.`changed`, s.`changed`) AS loss,
        merge_vectorized(row_hash(IF(s.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`city`), s.`id`, s.`name`, s.`changed`)) AS version_hash,
        merge_pack('...', s.`city`, s.`name`, s.`changed`) AS source_row
      FROM `db`.`src` s
      UNION ALL
      SELECT t.`id` AS `new_id`,
        'target' AS side,
        coalesce(CAST(t.`city` AS STRING), '') AS partition_name,
        CAST(NULL AS STRING) AS loss,
        t.`row_hash` AS version_hash,
        CAST(NULL AS BINARY) AS source_row
      FROM `db`.`tgt` t
      LEFT SEMI JOIN (
        SELECT s.`id` AS `new_id` FROM `db`.`src` s
      ) b ON t.`id` = b.`new_id`
    ) sides
    CLUSTER BY `new_id`
  ) clustered
) results
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    event_order, version_id, cells, `new_id`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget', 'reject')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    `new_id`, merge_unpack(source_row, 0, 'STRING'), merge_unpack(source_row, 1, 'STRING'),
    merge_unpack(source_row, 2, 'DATE')
  WHERE key_count IS NULL AND finding IN ('end', 'remove', 'probe', 'add')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;

-- compare: tiny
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

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_wanted` (
  edit STRING, joins STRING, version_hash BIGINT, version_from DATE, version_to DATE, next_from DATE,
    next_to DATE, is_open BOOLEAN, keeps_stored BOOLEAN, event_order STRING,
    version_id BIGINT, cells BINARY, event_time DATE, key_digest STRING,
  `new_id` INT
) STORED AS ORC;

CREATE TEMPORARY TABLE `db`.`hive_merge_0000000000000001_edits` (
  edit STRING, joins STRING, version_hash BIGINT, version_from DATE, version_to DATE, next_from DATE,
    next_to DATE, is_open BOOLEAN, keeps_stored BOOLEAN,
  `new_id` INT, `new_city` STRING, `new_name` STRING, `new_changed` DATE, `new_note` STRING
) STORED AS ORC;

FROM (
  SELECT merge_rule('',
      named_struct('side', side, 'partition_name', partition_name, 'batch', batch, 'loss', loss,
      'key_digest', key_digest, 'version_hash', version_hash, 'version_from', version_from,
      'version_to', version_to, 'event_order', event_order, 'event_time', event_time,
      'source_row', source_row),
      `new_id`)
    AS (key_digest, version_hash, version_from, version_to, version_id, event_order, event_time,
      cells, source_row, finding, joins, next_from, next_to, is_open, keeps_stored, key_count,
      source_rows, event_count, covered_keys, hash_sum, example,
      `new_id`)
  FROM (
    SELECT * FROM (
      SELECT s.`new_id` AS `new_id`,
        'source' AS side,
        concat_ws('\001', coalesce(CAST(s.`new_city` AS STRING), '')) AS partition_name,
        CAST(NULL AS STRING) AS batch,
        s.loss AS loss,
        row_hash128(s.`new_id`) AS key_digest,
        merge_vectorized(row_hash(IF(s.`new_city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`new_city`), s.`new_id`,
          s.`new_name`)) AS version_hash,
        CAST(NULL AS DATE) AS version_from,
        CAST(NULL AS DATE) AS version_to,
        s.event_order AS event_order,
        s.event_time AS event_time,
        merge_pack('...-', s.`new_city`, s.`new_name`, s.`new_changed`) AS source_row
      FROM `db`.`hive_merge_0000000000000001_batch` s
      UNION ALL
      SELECT t.`id` AS `new_id`,
        'target' AS side,
        coalesce(CAST(t.`city` AS STRING), '') AS partition_name,
        CAST(NULL AS STRING) AS batch,
        CAST(NULL AS STRING) AS loss,
        row_hash128(t.`id`) AS key_digest,
        t.`row_hash` AS version_hash,
        t.`valid_from` AS version_from,
        t.`valid_to` AS version_to,
        CAST(NULL AS STRING) AS event_order,
        CAST(NULL AS DATE) AS event_time,
        CAST(NULL AS BINARY) AS source_row
      FROM `db`.`tgt` t
      LEFT SEMI JOIN (
        SELECT s.`new_id` AS `new_id` FROM `db`.`hive_merge_0000000000000001_batch` s
      ) b ON t.`id` = b.`new_id`
      UNION ALL
      SELECT CAST(NULL AS INT) AS `new_id`,
        'events' AS side,
        CAST(NULL AS STRING) AS partition_name,
        m.batch AS batch,
        CAST(NULL AS STRING) AS loss,
        m.key_digest AS key_digest,
        m.event_hash AS version_hash,
        CAST(NULL AS DATE) AS version_from,
        CAST(NULL AS DATE) AS version_to,
        m.event_order AS event_order,
        m.event_time AS event_time,
        CAST(NULL AS BINARY) AS source_row
      FROM `db`.`tgt__events` m
    ) sides
    CLUSTER BY key_digest
  ) clustered
) results
INSERT INTO `db`.`hive_merge_0000000000000001_wanted`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    event_order, version_id, cells, event_time, key_digest, `new_id`
  WHERE key_count IS NULL AND finding IN ('add', 'copy', 'remember', 'forget', 'reject')
INSERT INTO `db`.`hive_merge_0000000000000001_edits`
  SELECT finding, joins, version_hash, version_from, version_to, next_from, next_to, is_open, keeps_stored,
    `new_id`, merge_unpack(source_row, 0, 'STRING'), merge_unpack(source_row, 1, 'STRING'),
    merge_unpack(source_row, 2, 'DATE'), merge_unpack(source_row, 3, 'STRING')
  WHERE key_count IS NULL AND finding IN ('end', 'remove', 'probe', 'add')
INSERT INTO `db`.`hive_merge_0000000000000001_summary`
  SELECT finding, key_count, source_rows, event_count, covered_keys, hash_sum, example, example
  WHERE key_count IS NOT NULL;
