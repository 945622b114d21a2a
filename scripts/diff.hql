-- Shows what a merge would change, and writes nothing. Run install.hql first.
-- It takes the options of merge.hql, and one more:
--   merge.limit  the number of keys whose values are shown, 100 by default
-- docs/diff.md explains the rows.

SET hivevar:hive_merge.phase=version 1;

-- Go through a merge, up to its first write.
SELECT merge_phase('diff') AS progress;
${hivevar:hive_merge.copy};
${hivevar:hive_merge.list_partitions};

-- With a scope, events or erased keys, look the keys up in the target and its side tables.
SELECT merge_phase('gather') AS progress;
${hivevar:hive_merge.gather_source};
${hivevar:hive_merge.gather_stored};
${hivevar:hive_merge.gather_events};

-- Find the new, changed and deleted keys, from keys, hashes and times alone.
SELECT merge_phase('judge') AS progress;
${hivevar:hive_merge.create_summary};
${hivevar:hive_merge.create_wanted};
${hivevar:hive_merge.create_edits};
${hivevar:hive_merge.judge};
${hivevar:hive_merge.find_ids};

-- Refuse a bad batch. If anything but a merge has written the target, count its wrong hashes.
SELECT merge_phase('inspect') AS progress;
${hivevar:hive_merge.count};

-- Read the whole rows of the new and changed keys.
SELECT merge_phase('fetch') AS progress;
${hivevar:hive_merge.widen_edits};
${hivevar:hive_merge.fetch};
${hivevar:hive_merge.fetch_stored};

-- Compare the changed keys' stored rows with those that the merge would leave.
SELECT merge_phase('diff_list') AS progress;
${hivevar:hive_merge.list_changes};

-- Print how many keys change in each column, and then the first keys' old and new values.
SELECT merge_phase('show') AS progress;
${hivevar:hive_merge.count_changes};
${hivevar:hive_merge.show_changes};

${hivevar:hive_merge.report};
