package org.hivemerge.it.spark.pairs;

class PartitionedPairsIT extends WriterPairs {
  PartitionedPairsIT() {
    super(true);
  }
}
