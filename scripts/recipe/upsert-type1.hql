-- The recipe's last step for type 1: deletes the old rows, then inserts the new ones.
-- These are two transactions. After a failure, run the whole recipe again.

-- The inserts' keys are included, so that a wrong creation date cannot duplicate a key.
DELETE FROM ${hivevar:recipe.target}
WHERE row_hash128(${hivevar:recipe.key}) IN (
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
