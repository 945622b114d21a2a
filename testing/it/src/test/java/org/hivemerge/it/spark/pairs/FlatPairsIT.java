package org.hivemerge.it.spark.pairs;

class FlatPairsIT extends WriterPairs {
  FlatPairsIT() {
    super(false);
  }
}
