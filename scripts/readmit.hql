-- Lets erased keys in again, by deleting their digests. It takes the options of erase.hql.
-- Run install.hql first.

SET hivevar:hive_merge.phase=version 2;

-- Copy the keys, take over those that were erased before a rename, and count the rows.
SELECT merge_phase('readmit') AS progress;
${hivevar:hive_merge.list};
${hivevar:hive_merge.enter_inherit};
${hivevar:hive_merge.inherit_1};
${hivevar:hive_merge.inherit};
${hivevar:hive_merge.enter_compare};
${hivevar:hive_merge.compare_1};
${hivevar:hive_merge.compare};

-- Delete their digests.
${hivevar:hive_merge.enter_forget};
${hivevar:hive_merge.forget};

${hivevar:hive_merge.report};
