CREATE TABLE tgt (id INT, name STRING, row_hash BIGINT)
STORED AS ORC TBLPROPERTIES (
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt VALUES
  (1, 'a', 1634828803510323532),
  (2, 'a', -5823331038090460828),
  (3, 'a', -7837812928446308761);
