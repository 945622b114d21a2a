-- Ends a run in a connection that stays open, such as one that goes back to a pool.
-- It switches resumable.hql's hooks off, forgets the steps that were passed, and clears merge.run,
-- merge.ledger and any other option. The ledger keeps its records.

SELECT merge_phase('end') AS progress;
