-- Mends keys that have more than one open row: keeps the oldest row of each, and deletes the others.
-- It prints what it deletes. Run install.hql first, and afterwards merge the latest batch again.
--   repair.target    the table
--   repair.key       the business key's columns, with commas between them
--   repair.hash      the hash column
--   repair.valid_to  the end column, or NULL for type 1

-- Hive 3 needs the first for a partitioned target, and fails in DELETE ... IN without the others.
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.vectorized.execution.mapjoin.native.enabled=false;
SET hive.mapjoin.hybridgrace.hashtable=false;
SET hive.vectorized.execution.ptf.enabled=false;

DROP TABLE IF EXISTS hive_merge_repair_surplus;

-- ROW__ID alone tells rows apart only inside one partition.
CREATE TEMPORARY TABLE hive_merge_repair_surplus (repair_row STRING) STORED AS ORC;
INSERT INTO hive_merge_repair_surplus
SELECT DISTINCT repair_row
FROM (
  SELECT repair_row,
    first_value(repair_row) OVER (PARTITION BY repair_key ORDER BY repair_write, repair_row) AS repair_kept
  FROM (
    SELECT row_hash128(${hivevar:repair.key}) AS repair_key, ROW__ID.writeid AS repair_write,
      row_hash128(${hivevar:repair.key}, ${hivevar:repair.hash}, ROW__ID) AS repair_row
    FROM ${hivevar:repair.target}
    WHERE ${hivevar:repair.valid_to} IS NULL
  ) open_rows
) ranked
WHERE repair_row <> repair_kept;

SELECT * FROM ${hivevar:repair.target}
WHERE row_hash128(${hivevar:repair.key}, ${hivevar:repair.hash}, ROW__ID) IN (
  SELECT repair_row FROM hive_merge_repair_surplus);

DELETE FROM ${hivevar:repair.target}
WHERE row_hash128(${hivevar:repair.key}, ${hivevar:repair.hash}, ROW__ID) IN (
  SELECT repair_row FROM hive_merge_repair_surplus);

DROP TABLE hive_merge_repair_surplus;
