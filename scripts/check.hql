-- Audits a table's history, whoever filled it, and says whether the server's settings suit a merge.
-- It takes the options of a merge, but needs no source, and writes nothing. Run install.hql first.

SET hivevar:hive_merge.phase=version 1;

SELECT merge_phase('check') AS progress;
${hivevar:hive_merge.audit};
${hivevar:hive_merge.report};
