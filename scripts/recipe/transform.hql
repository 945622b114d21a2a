-- The recipe's first step: turns the source into rows of the target, and refuses bad keys.
-- Run a dispatch and an upsert after it, in the same session. docs/guides/recipe.md has an example.
--   recipe.target, recipe.source  the tables
--   recipe.key                    the business key's columns, with commas between them
--   recipe.row                    a row of the target, made from the source's columns, such as
--                                 *, row_hash(*), DATE '2026-01-31', NULL

-- Hive 3 needs the first for a partitioned target, and fails in UPDATE ... IN without the others.
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.vectorized.execution.mapjoin.native.enabled=false;
SET hive.mapjoin.hybridgrace.hashtable=false;
-- ORC's filter skips files wrongly for some text.
SET hive.optimize.index.filter=false;

-- A failed run may have left these in the session.
DROP TABLE IF EXISTS hive_merge_recipe_batch;
DROP TABLE IF EXISTS hive_merge_recipe_inserts;
DROP TABLE IF EXISTS hive_merge_recipe_updates;
DROP TABLE IF EXISTS hive_merge_recipe_bad_key;

-- Only the columns matter, but Hive 3 fails on LIMIT 0 of an ACID table.
CREATE TEMPORARY TABLE hive_merge_recipe_batch STORED AS ORC AS
SELECT * FROM ${hivevar:recipe.target} LIMIT 1;
CREATE TEMPORARY TABLE hive_merge_recipe_inserts LIKE hive_merge_recipe_batch;
CREATE TEMPORARY TABLE hive_merge_recipe_updates LIKE hive_merge_recipe_batch;

INSERT OVERWRITE TABLE hive_merge_recipe_batch
SELECT ${hivevar:recipe.row} FROM ${hivevar:recipe.source};

-- concat is NULL if any part of the key is.
CREATE TEMPORARY TABLE hive_merge_recipe_bad_key STORED AS ORC AS
SELECT ${hivevar:recipe.key} FROM hive_merge_recipe_batch
GROUP BY ${hivevar:recipe.key}
HAVING count(*) > 1 OR concat(${hivevar:recipe.key}) IS NULL
LIMIT 1;

-- Raised from a plain SELECT, the error is one line.
SELECT merge_guard(false,
  IF(concat(${hivevar:recipe.key}) IS NULL,
    'MERGE_NULL_KEY: ${hivevar:recipe.source} has a NULL in its key. Fill it in. ${hivevar:recipe.key} =',
    'MERGE_DUPLICATE_KEY: ${hivevar:recipe.source} repeats a key. Keep one row. ${hivevar:recipe.key} ='),
  ${hivevar:recipe.key}) AS bad_key
FROM hive_merge_recipe_bad_key;

DROP TABLE hive_merge_recipe_bad_key;
