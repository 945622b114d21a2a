-- Makes the script after it safe to rerun: each statement that changes something lasting is
-- recorded, and a rerun with the same token skips it. Run install.hql first.
--   merge.ledger  the folder for the records, such as hdfs:///apps/ledger
--   merge.run     a token that only this run and its reruns have. Oozie supplies a default.
-- docs/guides/reruns.md says what counts as a step.

SELECT merge_resumable() AS progress;
