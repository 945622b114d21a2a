CREATE TABLE tgt__events (key_digest STRING, event_order STRING, event_time TIMESTAMP, event_hash BIGINT, batch STRING)
STORED AS ORC TBLPROPERTIES (
  'comment'='The memory of events, by which merges place late ones',
  'hive_merge.format'='1',
  'hive_merge.key'='`id` number, `shop` text',
  'hive_merge.oldest_event'='2026-01-03',
  'hive_merge.sequence'='type 2 in TIMESTAMP by time, number',
  'hive_merge.target_created'='1798695304',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt__events VALUES
  ('5af5629b457d4b699931f5cebdf6ec94', 'P5010176760900025.P50011.', '2026-01-05 10:30:00.25', -5869201922968292523, 'released_type2_sequence.src as merged at 2026-12-31T05:35:05.680Z'),
  ('74ca5f2f8da9d703a153d33bed08d3cd', 'P5010176760900025.P50011.', '2026-01-05 10:30:00.25', 1861828056809215519, 'released_type2_sequence.src as merged at 2026-12-31T05:35:05.680Z'),
  ('74ca5f2f8da9d703a153d33bed08d3cd', 'P5010176760900025.P50013.', '2026-01-05 10:30:00.25', 3679425303920854018, 'released_type2_sequence.src as merged at 2026-12-31T05:35:05.680Z'),
  ('a81508d7e57cb1bc41e138d10045c9d0', 'P5010176760900025.P50011.', '2026-01-05 10:30:00.25', 5162806759113666338, 'released_type2_sequence.src as merged at 2026-12-31T05:35:05.680Z'),
  ('a81508d7e57cb1bc41e138d10045c9d0', 'P5010176847300025.P50011.', '2026-01-15 10:30:00.25', 5162806759113666338, 'released_type2_sequence.src as merged at 2026-12-31T05:35:05.680Z'),
  ('b9d10ba55ffc4337278595a1329867fb', 'P5010176760900025.P50011.', '2026-01-05 10:30:00.25', -1474527017883440999, 'released_type2_sequence.src as merged at 2026-12-31T05:35:05.680Z'),
  ('b9d10ba55ffc4337278595a1329867fb', 'P5010176786820025.P50011.', '2026-01-08 10:30:00.25', 478855300335642973, 'released_type2_sequence.src as merged at 2026-12-31T05:35:05.680Z'),
  ('c95834bec4badf38f5cb8a55a7208ec6', 'P5010176795460025.P50011.', '2026-01-09 10:30:00.25', NULL, 'released_type2_sequence.src as merged at 2026-12-31T05:35:05.680Z');

CREATE TABLE tgt__erased (digest STRING, erased_at TIMESTAMP)
STORED AS ORC TBLPROPERTIES (
  'comment'='Digests of erased keys, which merges leave out',
  'hive_merge.format'='1',
  'hive_merge.key'='`id` number, `shop` text',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt__erased VALUES
  ('4cc223bd68f1dec033173a3b5765efde', '2026-12-31 05:35:13.616');

CREATE TABLE tgt (id INT, shop STRING, name STRING, row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP)
STORED AS ORC TBLPROPERTIES (
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt VALUES
  (1, 'café', 'a', 5162806759113666338, '2026-01-05 10:30:00.25', NULL),
  (3, 'café', 'c', 3679425303920854018, '2026-01-05 10:30:00.25', NULL),
  (5, 'café', 'a', -1474527017883440999, '2026-01-05 10:30:00.25', '2026-01-08 10:30:00.25'),
  (5, 'café', 'b', 478855300335642973, '2026-01-08 10:30:00.25', NULL),
  (6, 'café', 'a', -5869201922968292523, '2026-01-05 10:30:00.25', NULL);
