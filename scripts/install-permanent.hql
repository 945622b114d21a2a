-- Creates Hive Merge's functions for good, in the current database, replacing earlier ones.
-- Sessions that USE that database then need no install.hql.
--   merge.jar  where the server finds hive-merge.jar, such as hdfs:///apps/hive-merge.jar

DROP FUNCTION IF EXISTS row_hash;
CREATE FUNCTION row_hash AS 'org.hivemerge.udf.RowHash' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS row_hash128;
CREATE FUNCTION row_hash128 AS 'org.hivemerge.udf.RowHash128' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS dispatch;
CREATE FUNCTION dispatch AS 'org.hivemerge.udf.Dispatch' USING JAR '${hivevar:merge.jar}';

-- The shipped scripts call these.
DROP FUNCTION IF EXISTS merge_phase;
CREATE FUNCTION merge_phase AS 'org.hivemerge.udf.MergePhase' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_loss;
CREATE FUNCTION merge_loss AS 'org.hivemerge.udf.MergeLoss' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_guard;
CREATE FUNCTION merge_guard AS 'org.hivemerge.udf.MergeGuard' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_resumable;
CREATE FUNCTION merge_resumable AS 'org.hivemerge.udf.MergeResumable' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_order;
CREATE FUNCTION merge_order AS 'org.hivemerge.udf.MergeOrder' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_search;
CREATE FUNCTION merge_search AS 'org.hivemerge.udf.MergeSearch' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_vectorized;
CREATE FUNCTION merge_vectorized AS 'org.hivemerge.udf.MergeVectorized' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_is_open;
CREATE FUNCTION merge_is_open AS 'org.hivemerge.udf.MergeIsOpen' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_is_edited;
CREATE FUNCTION merge_is_edited AS 'org.hivemerge.udf.MergeIsEdited' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_clean;
CREATE FUNCTION merge_clean AS 'org.hivemerge.udf.conversion.MergeClean' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_cast;
CREATE FUNCTION merge_cast AS 'org.hivemerge.udf.conversion.MergeCast' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_pack;
CREATE FUNCTION merge_pack AS 'org.hivemerge.udf.conversion.MergePack' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_unpack;
CREATE FUNCTION merge_unpack AS 'org.hivemerge.udf.conversion.MergeUnpack' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_json;
CREATE FUNCTION merge_json AS 'org.hivemerge.udf.conversion.MergeJson' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_texts;
CREATE FUNCTION merge_texts AS 'org.hivemerge.udf.review.MergeTexts' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_changes;
CREATE FUNCTION merge_changes AS 'org.hivemerge.udf.review.MergeChanges' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_field;
CREATE FUNCTION merge_field AS 'org.hivemerge.udf.conversion.MergeField' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_rule;
CREATE FUNCTION merge_rule AS 'org.hivemerge.udf.MergeRuleFunction' USING JAR '${hivevar:merge.jar}';
DROP FUNCTION IF EXISTS merge_describe;
CREATE FUNCTION merge_describe AS 'org.hivemerge.udf.MergeDescribe' USING JAR '${hivevar:merge.jar}';
