-- The recipe's last step for type 2: closes the old versions, then inserts the new ones.
-- These are two transactions. After a failure, run the whole recipe again.
--   recipe.valid_to  the target's end column
--   recipe.as_of     when the old versions end, such as DATE '2026-01-31'

-- The inserts' keys are included, so that a wrong creation date cannot duplicate a key.
UPDATE ${hivevar:recipe.target} SET ${hivevar:recipe.valid_to} = ${hivevar:recipe.as_of}
WHERE ${hivevar:recipe.valid_to} IS NULL AND row_hash128(${hivevar:recipe.key}) IN (
  SELECT row_hash128(${hivevar:recipe.key})
  FROM (
    SELECT ${hivevar:recipe.key} FROM hive_merge_recipe_updates
    UNION ALL
    SELECT ${hivevar:recipe.key} FROM hive_merge_recipe_inserts
  ) changed);

INSERT INTO ${hivevar:recipe.target}
SELECT * FROM hive_merge_recipe_inserts
UNION ALL
SELECT * FROM hive_merge_recipe_updates;

DROP TABLE hive_merge_recipe_batch;
DROP TABLE hive_merge_recipe_inserts;
DROP TABLE hive_merge_recipe_updates;
