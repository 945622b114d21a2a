-- Returns a merge as a script, for hive-merge plan. It takes the options of merge.hql.
-- Run install.hql first.

SET hivevar:hive_merge.phase=version 2;

SELECT merge_phase('plan') AS progress;

${hivevar:hive_merge.report};
