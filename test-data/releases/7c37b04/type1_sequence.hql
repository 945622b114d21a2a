CREATE TABLE tgt__events (key_digest STRING, event_order STRING, event_time BIGINT, event_hash BIGINT, batch STRING)
STORED AS ORC TBLPROPERTIES (
  'comment'='The memory of events, by which merges place late ones',
  'hive_merge.format'='1',
  'hive_merge.key'='`id` number, `shop` text',
  'hive_merge.oldest_event'='2026-01-03',
  'hive_merge.sequence'='type 1 by time, number',
  'hive_merge.target_created'='1798695286',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt__events VALUES
  ('5af5629b457d4b699931f5cebdf6ec94', 'P5010176760900025.P50011.', NULL, -5869201922968292523, 'released_type1_sequence.src as merged at 2026-12-31T05:34:47.145Z'),
  ('74ca5f2f8da9d703a153d33bed08d3cd', 'P5010176760900025.P50013.', NULL, 3679425303920854018, 'released_type1_sequence.src as merged at 2026-12-31T05:34:47.145Z'),
  ('a81508d7e57cb1bc41e138d10045c9d0', 'P5010176847300025.P50011.', NULL, 5162806759113666338, 'released_type1_sequence.src as merged at 2026-12-31T05:34:47.145Z'),
  ('b9d10ba55ffc4337278595a1329867fb', 'P5010176786820025.P50011.', NULL, 478855300335642973, 'released_type1_sequence.src as merged at 2026-12-31T05:34:47.145Z'),
  ('c95834bec4badf38f5cb8a55a7208ec6', 'P5010176795460025.P50011.', NULL, NULL, 'released_type1_sequence.src as merged at 2026-12-31T05:34:47.145Z');

CREATE TABLE tgt__erased (digest STRING, erased_at TIMESTAMP)
STORED AS ORC TBLPROPERTIES (
  'comment'='Digests of erased keys, which merges leave out',
  'hive_merge.format'='1',
  'hive_merge.key'='`id` number, `shop` text',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt__erased VALUES
  ('4cc223bd68f1dec033173a3b5765efde', '2026-12-31 05:34:57.537');

CREATE TABLE tgt (id INT, shop STRING, name STRING, row_hash BIGINT)
STORED AS ORC TBLPROPERTIES (
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt VALUES
  (1, 'café', 'a', 5162806759113666338),
  (3, 'café', 'c', 3679425303920854018),
  (5, 'café', 'b', 478855300335642973),
  (6, 'café', 'a', -5869201922968292523);
