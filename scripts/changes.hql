-- Shows what a type 2 table recorded between two times, and writes nothing. Run install.hql first.
-- It takes the options that describe the target, and these:
--   merge.since  the first time
--   merge.until  the first time that is left out, if any
--   merge.limit  the number of keys whose values are shown, 100 by default
-- docs/guides/reviewing.md explains the rows.

SET hivevar:hive_merge.phase=version 2;

-- Compare each version that starts or ends in that time with its neighbour.
SELECT merge_phase('changes') AS progress;
${hivevar:hive_merge.list};

-- Print how many keys change in each column, and then the first keys' old and new values.
${hivevar:hive_merge.enter_show};
${hivevar:hive_merge.show_1};
${hivevar:hive_merge.show};

${hivevar:hive_merge.report};
