CREATE TABLE tgt (id INT, name STRING, row_hash BIGINT, valid_from DATE, valid_to DATE)
STORED AS ORC TBLPROPERTIES (
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt VALUES
  (1, 'a', 1634828803510323532, '2026-01-01', NULL),
  (2, 'a', -5823331038090460828, '2026-01-01', NULL),
  (3, 'a', -7837812928446308761, '2026-01-01', NULL);
