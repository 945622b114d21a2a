-- Lets erased keys in again, by deleting their digests. It takes the options of erase.hql.
-- Run install.hql first.

SET hivevar:hive_merge.phase=version 1;

SELECT merge_phase('list') AS progress;
${hivevar:hive_merge.copy};
SELECT merge_phase('list_inherit') AS progress;
${hivevar:hive_merge.create_erased};
${hivevar:hive_merge.suppress};
SELECT merge_phase('count') AS progress;
${hivevar:hive_merge.create_summary};
${hivevar:hive_merge.count};

SELECT merge_phase('readmit') AS progress;
${hivevar:hive_merge.forget};

${hivevar:hive_merge.report};
