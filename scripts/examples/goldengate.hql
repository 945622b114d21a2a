-- Turns the messages of GoldenGate's JSON formatter into a source. Run merge.hql after this.
-- It expects goldengate_topic (message STRING), with the messages of one table, and the target customer
-- (id INT, name STRING, city STRING, row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP).
-- See docs/guides/change-feeds.md.

CREATE OR REPLACE VIEW goldengate_events AS
WITH messages AS (
  SELECT
    -- get_json_object would round a fraction, so each gets quotes first.
    regexp_replace(message,
      '\\G((?:"(?:[^"\\\\]++|\\\\.)*+"|-?\\d++(?![.eE])|[^"\\d-])*+)(-?\\d[\\d.eE+-]*+)', '$1"$2"') AS message
  FROM goldengate_topic
  WHERE message IS NOT NULL
),
fields AS (
  SELECT
    get_json_object(message, '$.op_type') AS op,
    get_json_object(message, '$.before') AS old_image,
    get_json_object(message, '$.after') AS new_image,
    get_json_object(message, '$.op_ts') AS changed_at,
    -- A position has too many digits for a BIGINT.
    CAST(get_json_object(message, '$.pos') AS DECIMAL(38,0)) AS pos
  FROM messages
)
SELECT
  coalesce(get_json_object(new_image, '$.ID'), get_json_object(old_image, '$.ID')) AS id,
  -- get_json_object gives NULL both for a null and for a missing column, so instr looks for the name.
  CASE
    WHEN instr(new_image, '"NAME":') > 0 THEN get_json_object(new_image, '$.NAME')
    WHEN instr(old_image, '"NAME":') > 0 THEN get_json_object(old_image, '$.NAME')
    ELSE '__omitted'
  END AS name,
  CASE
    WHEN instr(new_image, '"CITY":') > 0 THEN get_json_object(new_image, '$.CITY')
    WHEN instr(old_image, '"CITY":') > 0 THEN get_json_object(old_image, '$.CITY')
    ELSE '__omitted'
  END AS city,
  op,
  changed_at,
  pos
FROM (
  -- A truncate or a broken message stays in, so that the merge refuses it.
  SELECT op, old_image, new_image, changed_at, pos
  FROM fields
  UNION ALL
  -- An update that changes the key also deletes the old key.
  SELECT 'D' AS op, old_image, old_image AS new_image, changed_at, pos
  FROM fields
  WHERE op = 'U' AND get_json_object(old_image, '$.ID') <> get_json_object(new_image, '$.ID')
) events;

SET hivevar:merge.target=customer;
SET hivevar:merge.source=goldengate_events;
SET hivevar:merge.key=id;
SET hivevar:merge.scd=2;
SET hivevar:merge.sequence=pos;
SET hivevar:merge.dated_by=changed_at;
SET hivevar:merge.delete_when=op = 'D';
SET hivevar:merge.patch=*;
SET hivevar:merge.omitted=__omitted;
