-- Lists the jobs that have run on a table, the newest first, and writes nothing. Run install.hql first.
--   merge.target  the table
--   merge.limit   the number of jobs, 100 by default
-- docs/reference/record.md explains the columns.

SET hivevar:hive_merge.phase=version 2;

SELECT merge_phase('history') AS progress;

${hivevar:hive_merge.report};
