-- Deletes old runs from the ledger behind merge_steps. A pruned run starts afresh if it is rerun.
--   prune.before  runs with no record since this time go, such as 2026-01-01 (in UTC)

INSERT INTO merge_steps (state, recorded_at)
SELECT 'pruned', CAST('${hivevar:prune.before}' AS TIMESTAMP);
