-- Erases keys from a table, with all their history, and keeps later merges from bringing them back.
-- Run install.hql first. The options are Hive variables, which the script clears:
--   merge.target   the table
--   merge.source   a table or view that lists the keys. Only its key columns are read.
--   merge.where    instead of a source, a predicate that some version, event or rejected row of each key meets
--   merge.key      the business key's columns, with commas between them
--   merge.dry_run  true only counts
-- After any failure, run it again. docs/guides/erasure.md says when the rows have left the disk.

SET hivevar:hive_merge.phase=version 2;

-- Copy the keys, take over those that were erased before a rename, and count the rows.
SELECT merge_phase('erase') AS progress;
${hivevar:hive_merge.list};
${hivevar:hive_merge.enter_inherit};
${hivevar:hive_merge.inherit_1};
${hivevar:hive_merge.inherit};
${hivevar:hive_merge.enter_compare};
${hivevar:hive_merge.compare_1};
${hivevar:hive_merge.compare};

-- Keep a digest of each key in <target>__erased.
${hivevar:hive_merge.enter_suppress};
${hivevar:hive_merge.suppress_1};
${hivevar:hive_merge.suppress};

-- Delete the keys' events and their rejected rows, and then their rows in the target.
${hivevar:hive_merge.enter_forget};
${hivevar:hive_merge.forget};
${hivevar:hive_merge.enter_discard};
${hivevar:hive_merge.discard};
${hivevar:hive_merge.enter_apply};
${hivevar:hive_merge.apply};

-- Find the partitions whose files still hold them, and ask Hive to compact those.
${hivevar:hive_merge.enter_search};
${hivevar:hive_merge.search_1};
${hivevar:hive_merge.search};
${hivevar:hive_merge.enter_compact};

${hivevar:hive_merge.report};
