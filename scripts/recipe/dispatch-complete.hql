-- The recipe's second step: sorts the batch into inserts and updates by comparing hashes.
--   recipe.hash      the target's hash column
--   recipe.valid_to  the target's end column, or NULL for type 1
--
-- Keys meet through row_hash128, so that one condition serves a key of any number of columns.
-- Only open rows count. A key that a failed upsert closed is therefore inserted by the rerun.

FROM hive_merge_recipe_batch batch
JOIN (
  SELECT recipe_key, recipe_action
  FROM (
    SELECT recipe_key, max(new_hash) AS new_hash, max(old_hash) AS old_hash
    FROM (
      SELECT row_hash128(${hivevar:recipe.key}) AS recipe_key,
        ${hivevar:recipe.hash} AS new_hash, CAST(NULL AS BIGINT) AS old_hash
      FROM hive_merge_recipe_batch
      UNION ALL
      SELECT row_hash128(${hivevar:recipe.key}) AS recipe_key,
        CAST(NULL AS BIGINT) AS new_hash, ${hivevar:recipe.hash} AS old_hash
      FROM ${hivevar:recipe.target}
      WHERE ${hivevar:recipe.valid_to} IS NULL
    ) sides
    GROUP BY recipe_key
  ) hashes
  LATERAL VIEW dispatch(new_hash, old_hash) dispatched AS recipe_action
) actions ON row_hash128(${hivevar:recipe.key}) = actions.recipe_key
INSERT OVERWRITE TABLE hive_merge_recipe_inserts SELECT batch.* WHERE recipe_action = 'insert'
INSERT OVERWRITE TABLE hive_merge_recipe_updates SELECT batch.* WHERE recipe_action = 'update';
