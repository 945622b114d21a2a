-- Audits a table's history, whoever filled it, and says whether the server's settings suit a merge.
-- It takes the options of a merge, but needs no source, and writes nothing. Run install.hql first.

SET hivevar:hive_merge.phase=version 2;

SELECT merge_phase('check') AS progress;
${hivevar:hive_merge.compare_1};
${hivevar:hive_merge.compare};
${hivevar:hive_merge.enter_show};
${hivevar:hive_merge.show};

${hivevar:hive_merge.report};
