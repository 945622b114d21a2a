-- A variant, to run between drivers.hql and merge.hql: a changed driver is also deleted if the city
-- in the target is Lima. A predicate sees only the source, so a view brings that city in.
--
-- The view answers differently once the driver is gone, and a second run would insert the driver.
-- Set merge.ledger and merge.run, so that a rerun is skipped.

CREATE VIEW driver_changes_with_city AS
SELECT changed.*, known.city AS stored_city
FROM driver_changes changed
LEFT JOIN drivers known ON known.id = changed.id;

SET hivevar:merge.source=driver_changes_with_city;
SET hivevar:merge.delete_when=city = 'closed' OR stored_city = 'lima';
