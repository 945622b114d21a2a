-- Adds the jar and creates Hive Merge's functions for this session.
--   merge.jar  where the server finds hive-merge.jar, such as hdfs:///apps/hive-merge.jar

ADD JAR ${hivevar:merge.jar};

CREATE TEMPORARY FUNCTION row_hash AS 'org.hivemerge.udf.RowHash';
CREATE TEMPORARY FUNCTION row_hash128 AS 'org.hivemerge.udf.RowHash128';
CREATE TEMPORARY FUNCTION dispatch AS 'org.hivemerge.udf.Dispatch';

-- The shipped scripts call these.
CREATE TEMPORARY FUNCTION merge_phase AS 'org.hivemerge.udf.MergePhase';
CREATE TEMPORARY FUNCTION merge_loss AS 'org.hivemerge.udf.MergeLoss';
CREATE TEMPORARY FUNCTION merge_guard AS 'org.hivemerge.udf.MergeGuard';
CREATE TEMPORARY FUNCTION merge_resumable AS 'org.hivemerge.udf.MergeResumable';
CREATE TEMPORARY FUNCTION merge_order AS 'org.hivemerge.udf.MergeOrder';
CREATE TEMPORARY FUNCTION merge_search AS 'org.hivemerge.udf.MergeSearch';
CREATE TEMPORARY FUNCTION merge_vectorized AS 'org.hivemerge.udf.MergeVectorized';
CREATE TEMPORARY FUNCTION merge_is_open AS 'org.hivemerge.udf.MergeIsOpen';
CREATE TEMPORARY FUNCTION merge_is_edited AS 'org.hivemerge.udf.MergeIsEdited';
CREATE TEMPORARY FUNCTION merge_clean AS 'org.hivemerge.udf.conversion.MergeClean';
CREATE TEMPORARY FUNCTION merge_cast AS 'org.hivemerge.udf.conversion.MergeCast';
CREATE TEMPORARY FUNCTION merge_pack AS 'org.hivemerge.udf.conversion.MergePack';
CREATE TEMPORARY FUNCTION merge_unpack AS 'org.hivemerge.udf.conversion.MergeUnpack';
CREATE TEMPORARY FUNCTION merge_json AS 'org.hivemerge.udf.conversion.MergeJson';
CREATE TEMPORARY FUNCTION merge_texts AS 'org.hivemerge.udf.review.MergeTexts';
CREATE TEMPORARY FUNCTION merge_changes AS 'org.hivemerge.udf.review.MergeChanges';
CREATE TEMPORARY FUNCTION merge_field AS 'org.hivemerge.udf.conversion.MergeField';
CREATE TEMPORARY FUNCTION merge_rule AS 'org.hivemerge.udf.MergeRuleFunction';
CREATE TEMPORARY FUNCTION merge_describe AS 'org.hivemerge.udf.MergeDescribe';
