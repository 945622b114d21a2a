-- Mends keys that have more than one open row: keeps the oldest row of each, and deletes the others.
-- It prints what it deletes. Run install.hql first, and afterwards merge the latest batch again.
--   repair.target    the table
--   repair.key       the business key's columns, with commas between them
--   repair.hash      the hash column
--   repair.valid_to  the end column, or NULL for type 1
--   merge.open_end   the end of an open version, unless that is NULL or a property of the table
-- docs/guides/operating.md has an example.

-- Hive 3 needs the first for a partitioned target, and fails in DELETE ... IN without the others.
-- Vectorized, Hive 4 also deletes nothing from a partition whose column is a DECIMAL.
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.vectorized.execution.enabled=false;
SET hive.mapjoin.hybridgrace.hashtable=false;

-- Such a join can miss the rows of a table that has buckets.
SET hive.convert.join.bucket.mapjoin.tez=false;

-- Every condition is on a function's result, so ORC's filter has nothing by which to skip a file.
SET hivevar:hive_merge_repair.is_open=
  merge_is_open('${hivevar:repair.target}', ${hivevar:repair.valid_to}, ${hivevar:repair.key});

-- ROW__ID alone tells rows apart only inside one partition.
SET hivevar:hive_merge_repair.row=
  row_hash128(${hivevar:repair.key}, ${hivevar:repair.hash}, ROW__ID, INPUT__FILE__NAME);

SET hivevar:hive_merge_repair.is_surplus=${hivevar:hive_merge_repair.row} IN (
  SELECT repair_row
  FROM (
    SELECT repair_row,
      first_value(repair_row) OVER (PARTITION BY repair_key ORDER BY repair_write, repair_row) AS repair_kept
    FROM (
      SELECT row_hash128(${hivevar:repair.key}) AS repair_key, ROW__ID.writeid AS repair_write,
        ${hivevar:hive_merge_repair.row} AS repair_row
      FROM ${hivevar:repair.target}
      WHERE ${hivevar:hive_merge_repair.is_open}
    ) open_rows
  ) ranked
  WHERE repair_row <> repair_kept);

SELECT * FROM ${hivevar:repair.target} WHERE ${hivevar:hive_merge_repair.is_surplus};

-- This finds the rows anew, so it is right even if a client goes on after an error.
DELETE FROM ${hivevar:repair.target} WHERE ${hivevar:hive_merge_repair.is_surplus};
