CREATE TABLE tgt__events (key_digest STRING, event_order STRING, event_time BIGINT, event_hash BIGINT, batch STRING, event_values BINARY)
STORED AS ORC TBLPROPERTIES (
  'comment'='The memory of events, by which merges place late ones',
  'hive_merge.format'='2',
  'hive_merge.key'='`id` number',
  'hive_merge.sequence'='type 2 in BIGINT by number',
  'hive_merge.target_created'='1798695321',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt__events VALUES
  ('0767fb9f04b9a26fa40fc77aa948bcf7', 'P50015.', 5, -8105598802514590360, 'released_dimension.src as merged at 2026-12-31T05:35:21.768Z in run \'monday\'', '*3:Ann4:Oslo****'),
  ('278eb904ad9e08671bf3952409cdeff8', 'P50015.', 5, -1180129921434076947, 'released_dimension.src as merged at 2026-12-31T05:35:21.768Z in run \'monday\'', '*2:Bo4:Lima****'),
  ('278eb904ad9e08671bf3952409cdeff8', 'P50019.', 9, -2337876738713203438, 'released_dimension.src as merged at 2026-12-31T05:35:21.768Z in run \'monday\'', '*?4:Lima****');

CREATE TABLE tgt__erased (digest STRING, erased_at TIMESTAMP)
STORED AS ORC TBLPROPERTIES (
  'comment'='Digests of erased keys, which merges leave out',
  'hive_merge.format'='1',
  'hive_merge.key'='`id` number',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt__erased VALUES
  ('92d8b2afe7e6b6c4e88f5e36b8306a1c', '2026-12-31 05:35:46.612');

CREATE TABLE tgt__ids (last_id BIGINT)
STORED AS ORC TBLPROPERTIES (
  'comment'='The highest version id that each merge reserved',
  'hive_merge.format'='1',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt__ids VALUES
  (3),
  (5);

CREATE TABLE tgt__rejected (code STRING, reason STRING, source_row STRING, rejected_at TIMESTAMP, batch STRING, key_digest STRING, row_digest STRING)
STORED AS ORC TBLPROPERTIES (
  'comment'='Source rows that merges have set aside',
  'hive_merge.format'='1',
  'hive_merge.key'='`id` number',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt__rejected VALUES
  ('MERGE_NULL_KEY', NULL, '{"id":null,"name":"Ed","city":"Rome","seq":5}', '2026-12-31 05:35:21.768', 'monday', '99aa06d3014798d86001c324468d497f', '0dcebd3d87ca704fe3dcb481894d1249');

CREATE TABLE tgt (id INT, name STRING, city STRING, row_hash BIGINT, valid_from INT, valid_to INT, sk BIGINT)
STORED AS ORC TBLPROPERTIES (
  'hive_merge.rollback.1798695340853'='10',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt VALUES
  (1, 'Ann', 'Oslo', -8105598802514590360, 5, NULL, 1),
  (2, 'Bo', 'Lima', -1180129921434076947, 5, NULL, 2);
