-- Erases keys from a table, with all their history, and keeps later merges from bringing them back.
-- Run install.hql first. The options are Hive variables, which the script clears:
--   merge.target   the table
--   merge.source   a table or view that lists the keys; only its key columns are read
--   merge.where    instead of a source, a predicate that some version, event or rejected row of each key meets
--   merge.key      the business key's columns, with commas between them
--   merge.dry_run  true only counts
-- After any failure, run it again. docs/erasure.md says when the rows have left the disk.

SET hivevar:hive_merge.phase=version 1;

-- Copy the keys, take over those that were erased before a rename, and count the rows.
SELECT merge_phase('list') AS progress;
${hivevar:hive_merge.copy};
SELECT merge_phase('list_inherit') AS progress;
${hivevar:hive_merge.create_erased};
${hivevar:hive_merge.suppress};
SELECT merge_phase('count') AS progress;
${hivevar:hive_merge.create_summary};
${hivevar:hive_merge.count};

-- Keep a digest of each key in <target>__erased.
SELECT merge_phase('suppress') AS progress;
${hivevar:hive_merge.create_erased};
${hivevar:hive_merge.suppress};

-- Delete the keys' events and their rejected rows, and then their rows in the target.
SELECT merge_phase('forget') AS progress;
${hivevar:hive_merge.forget};
SELECT merge_phase('discard') AS progress;
${hivevar:hive_merge.reject};
SELECT merge_phase('delete') AS progress;
${hivevar:hive_merge.apply};

-- Find the partitions whose files still hold them, and ask Hive to compact those.
SELECT merge_phase('search') AS progress;
${hivevar:hive_merge.copy_digests};
SELECT merge_search() AS progress;
SELECT merge_phase('compact') AS progress;

${hivevar:hive_merge.report};
