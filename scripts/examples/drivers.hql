-- A table of drivers, partitioned by city, and an hour's changes. Run merge.hql after this script:
-- driver 1 leaves, 2 moves to another partition, 3 gets a new rating, and 4 is new.

CREATE TABLE drivers (id INT, ratings STRING, row_hash BIGINT)
PARTITIONED BY (city STRING) STORED AS ORC TBLPROPERTIES ('transactional'='true');

FROM (SELECT stack(3, 1, 'pune', '4', 2, 'pune', '5', 3, 'lima', '3') AS (id, city, ratings)) known
INSERT INTO drivers PARTITION (city = 'pune')
  SELECT id, ratings, row_hash(city, id, ratings) WHERE city = 'pune'
INSERT INTO drivers PARTITION (city = 'lima')
  SELECT id, ratings, row_hash(city, id, ratings) WHERE city = 'lima';

CREATE TABLE driver_changes (id INT, city STRING, ratings STRING);
INSERT INTO driver_changes
VALUES (1, 'closed', '4'), (2, 'oslo', '5'), (3, 'lima', '4'), (4, 'lima', '2'), (9, 'closed', '1');

SET hivevar:merge.target=drivers;
SET hivevar:merge.source=driver_changes;
SET hivevar:merge.key=id;
SET hivevar:merge.scd=1;
SET hivevar:merge.delete_when=city = 'closed';
