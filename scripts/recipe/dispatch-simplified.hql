-- The recipe's second step: sorts the batch into inserts and updates by a date column.
--   recipe.created   the column that says when a row first appeared
--   recipe.since     rows created from this time on are inserts, such as DATE '2026-01-30'
--   recipe.hash      the target's hash column
--   recipe.valid_to  the target's end column, or NULL for type 1
--
-- Rows that the target already holds are left out, so that a rerun adds nothing.

FROM hive_merge_recipe_batch batch
LEFT JOIN (
  SELECT row_hash128(${hivevar:recipe.key}, ${hivevar:recipe.hash}) AS recipe_held
  FROM ${hivevar:recipe.target}
  WHERE ${hivevar:recipe.valid_to} IS NULL
) held ON row_hash128(${hivevar:recipe.key}, ${hivevar:recipe.hash}) = held.recipe_held
INSERT OVERWRITE TABLE hive_merge_recipe_inserts SELECT batch.*
  WHERE recipe_held IS NULL AND ${hivevar:recipe.created} >= ${hivevar:recipe.since}
INSERT OVERWRITE TABLE hive_merge_recipe_updates SELECT batch.*
  WHERE recipe_held IS NULL AND NOT coalesce(${hivevar:recipe.created} >= ${hivevar:recipe.since}, false);
