-- Fills a target's hash column from today's columns, and adds that column if it is missing.
-- It takes the options of the merges to come, but needs no source. Run install.hql first.
-- After any failure, run it again.

SET hivevar:hive_merge.phase=version 1;

SELECT merge_phase('compare') AS progress;
${hivevar:hive_merge.create_summary};
${hivevar:hive_merge.count};

SELECT merge_phase('rehash') AS progress;
${hivevar:hive_merge.add_columns};
${hivevar:hive_merge.apply};

${hivevar:hive_merge.report};
