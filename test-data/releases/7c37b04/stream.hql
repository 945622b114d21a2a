CREATE TABLE tgt__streams (batch_id BIGINT) PARTITIONED BY (query_id STRING)
STORED AS ORC TBLPROPERTIES (
  'comment'='The micro-batches that Spark has written to released_stream.tgt',
  'hive_merge.streams.format'='1',
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt__streams VALUES
  (0, 'c9a9f990-207d-4070-a58f-1c26560a72c0');

CREATE TABLE tgt (id INT, row_hash BIGINT)
STORED AS ORC TBLPROPERTIES (
  'transactional'='true',
  'transactional_properties'='default');
INSERT INTO tgt VALUES
  (1, 0);
