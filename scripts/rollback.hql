-- Takes a type 2 table back to how it stood before a time. Run install.hql first.
-- It takes the options that describe the target, and these:
--   merge.since    the first time whose changes are taken back
--   merge.dry_run  true only counts
-- After any failure, run it again. docs/rollback.md says what stays.

SET hivevar:hive_merge.phase=version 1;

-- Find the keys and the events from that time on, and count them.
SELECT merge_phase('rollback') AS progress;
${hivevar:hive_merge.copy};
${hivevar:hive_merge.gather_events};

SELECT merge_phase('rollback_count') AS progress;
${hivevar:hive_merge.create_summary};
${hivevar:hive_merge.count};
${hivevar:hive_merge.find_ids};

-- With merge.version_id, note the highest id in <target>__ids, so that none is given again.
SELECT merge_phase('rollback_reserve') AS progress;
${hivevar:hive_merge.create_ids};
${hivevar:hive_merge.reserve};

-- Note the rollback in the target's properties, so that the undone merges are not skipped.
SELECT merge_phase('rollback_note') AS progress;
${hivevar:hive_merge.copy_reopened};
${hivevar:hive_merge.note_rollback};

-- The only write to the target: remove the later versions, and reopen those that they ended.
SELECT merge_phase('rollback_apply') AS progress;
${hivevar:hive_merge.apply};

-- Delete the later events from <target>__events.
SELECT merge_phase('rollback_forget') AS progress;
${hivevar:hive_merge.forget};

${hivevar:hive_merge.report};
