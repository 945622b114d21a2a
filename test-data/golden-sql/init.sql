CREATE TABLE `db`.`tgt` (
  `id` INT,
  `name` STRING,
  `changed` DATE,
  `row_hash` BIGINT,
  `valid_from` TIMESTAMP,
  `valid_to` TIMESTAMP)
PARTITIONED BY (`city` STRING)
STORED AS ORC TBLPROPERTIES (
  'merge.delete_when'='op=\'D\'',
  'merge.key'='id',
  'merge.scd'='2',
  'merge.source'='db.src',
  'transactional'='true',
  'transactional_properties'='default');

ALTER TABLE `db`.`tgt` SET TBLPROPERTIES (
  'merge.delete_when'='op=\'D\'',
  'merge.ignore'='`note`',
  'merge.key'='id',
  'merge.scd'='2',
  'merge.source'='db.src');
