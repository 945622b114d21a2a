-- Turns the files that AWS DMS writes to S3 into a source. Run merge.hql after this.
-- It expects dms_files, with the STRING columns op, changed_at, id, name, city, change_seq and bi_id,
-- and the target customer
-- (id INT, name STRING, city STRING, row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP).
-- docs/guides/change-feeds.md has the settings of DMS that give these columns, __null and __omitted.

CREATE OR REPLACE VIEW dms_events AS
WITH fields AS (
  SELECT
    -- By default, the files of a full load have no Op.
    coalesce(op, 'I') AS op,
    changed_at,
    id,
    nullif(name, '__null') AS name,
    nullif(city, '__null') AS city,
    coalesce(nullif(change_seq, '__null'), '') AS change_seq,
    bi_id AS old_id
  FROM dms_files
)
SELECT
  id,
  name,
  city,
  op,
  changed_at,
  -- A row of the full load has no number. With 0, it comes before every change.
  CAST(IF(op = 'I' AND change_seq = '', '0', change_seq) AS DECIMAL(38,0)) AS change_seq
FROM (
  SELECT op, changed_at, id, name, city, change_seq
  FROM fields
  UNION ALL
  -- An update that changes the key also deletes the old key.
  SELECT 'D' AS op, changed_at, old_id AS id, name, city, change_seq
  FROM fields
  WHERE op = 'U' AND old_id <> id AND old_id NOT IN ('', '__null', '__omitted')
) events;

SET hivevar:merge.target=customer;
SET hivevar:merge.source=dms_events;
SET hivevar:merge.key=id;
SET hivevar:merge.scd=2;
SET hivevar:merge.sequence=change_seq;
SET hivevar:merge.dated_by=changed_at;
SET hivevar:merge.delete_when=op = 'D';
SET hivevar:merge.patch=*;
SET hivevar:merge.omitted=__omitted;
