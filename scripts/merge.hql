-- Merges a table or view into a full ACID table, in one transaction, and prints the counts.
-- Run install.hql first. The options are Hive variables, which the merge clears:
--   merge.target, merge.source  the tables
--   merge.key                   the business key's columns, with commas between them
--   merge.scd                   1 keeps the latest state, 2 keeps the history
-- docs/merging.md has the others.
--
-- Each phase checks what is known so far, and writes the statements of the lines below it. A line
-- enter_* calls merge_phase too, unless the phase before had nothing to run and has done so itself.

SET hivevar:hive_merge.phase=version 1;

-- Check the options and the columns. Copy a source that is a view, needs casts, or holds events.
-- With merge.fixed_partitions, list its partitions.
SELECT merge_phase('prepare') AS progress;
${hivevar:hive_merge.copy};
${hivevar:hive_merge.list_partitions};

-- With a scope, events or erased keys, look the keys up in the target and its side tables.
${hivevar:hive_merge.enter_gather};
${hivevar:hive_merge.gather_source};
${hivevar:hive_merge.gather_stored};
${hivevar:hive_merge.gather_events};

-- Find the new, changed and deleted keys, from keys, hashes and times alone.
${hivevar:hive_merge.enter_judge};
${hivevar:hive_merge.create_summary};
${hivevar:hive_merge.create_wanted};
${hivevar:hive_merge.create_edits};
${hivevar:hive_merge.judge};
${hivevar:hive_merge.find_ids};

-- Refuse a bad batch. If anything but a merge has written the target, count its wrong hashes.
${hivevar:hive_merge.enter_inspect};
${hivevar:hive_merge.count};

-- Read the whole rows of the new and changed keys.
${hivevar:hive_merge.enter_fetch};
${hivevar:hive_merge.widen_edits};
${hivevar:hive_merge.fetch};
${hivevar:hive_merge.fetch_stored};

-- After the last check, add any new columns, and note any new events in <target>__events.
${hivevar:hive_merge.enter_remember};
${hivevar:hive_merge.add_columns};
${hivevar:hive_merge.upgrade_memory};
${hivevar:hive_merge.create_memory};
${hivevar:hive_merge.remember};

-- With merge.version_id, note the highest new id in <target>__ids, so that none is given twice.
${hivevar:hive_merge.enter_reserve};
${hivevar:hive_merge.create_ids};
${hivevar:hive_merge.reserve};

-- With merge.max_rejected, set the bad rows aside in <target>__rejected.
${hivevar:hive_merge.enter_reject};
${hivevar:hive_merge.create_rejected};
${hivevar:hive_merge.reject};

-- After a rename, copy the erased keys to the list of the target's new name.
${hivevar:hive_merge.enter_inherit};
${hivevar:hive_merge.create_erased};
${hivevar:hive_merge.suppress};

-- Mend any hashes that others have left wrong.
${hivevar:hive_merge.enter_mend};
${hivevar:hive_merge.mend};

-- The only write of the target's values.
${hivevar:hive_merge.enter_apply};
${hivevar:hive_merge.apply};

-- Make sure that it committed. If another write overlapped with it, look for duplicates.
-- Drop the events before merge.oldest_event.
SELECT merge_phase('verify') AS progress;
${hivevar:hive_merge.recheck};
${hivevar:hive_merge.bound_memory};
${hivevar:hive_merge.prune_memory};

-- Record the merge, print the counts, and leave the session as it was.
${hivevar:hive_merge.report};
