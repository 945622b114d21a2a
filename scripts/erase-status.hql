-- Says whether all erased keys of a table have left the disk. It reads the keys in all of its files.
-- Run install.hql first.
--   merge.target  the table
-- For a receipt of some keys alone, also give one of these:
--   merge.where   the key's values, such as id = 4711
--   merge.source  a table or view that lists the keys

SET hivevar:hive_merge.phase=version 2;

SELECT merge_phase('erase_status') AS progress;
${hivevar:hive_merge.search_1};
${hivevar:hive_merge.search};
${hivevar:hive_merge.enter_show};

${hivevar:hive_merge.report};
