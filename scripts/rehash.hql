-- Fills a target's hash column from today's columns, and adds that column if it is missing.
-- It takes the options of the merges to come, but needs no source. Run install.hql first.
-- After any failure, run it again.

SET hivevar:hive_merge.phase=version 2;

SELECT merge_phase('rehash') AS progress;
${hivevar:hive_merge.compare_1};
${hivevar:hive_merge.compare};
${hivevar:hive_merge.enter_apply};
${hivevar:hive_merge.apply_1};
${hivevar:hive_merge.apply};

${hivevar:hive_merge.report};
