package org.hivemerge.spark.jobs;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.stream.Stream;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.RowAddress;
import org.objenesis.strategy.StdInstantiatorStrategy;

/** Turns a job's small records into bytes, whichever serializer the user's Spark has. */
final class Codec {
  private static final ThreadLocal<Codec> OF_THREAD = ThreadLocal.withInitial(Codec::new);

  private final Kryo kryo = new Kryo();
  private final Output output = new Output(256, -1);

  private final Input input = new Input();

  private Codec() {
    kryo.setInstantiatorStrategy(new StdInstantiatorStrategy());
    kryo.setReferences(false);
    Stream.of(
            RowKey.class,
            NarrowRow.class,
            RowEdit.class,
            RowAddress.class,
            BigDecimal.class,
            LocalDate.class,
            LocalDateTime.class)
        .forEach(kryo::register);
    kryo.register(Cells.class, new CellsAsText());
  }

  static byte[] pack(Object... parts) {
    Codec own = OF_THREAD.get();
    own.output.clear();
    for (Object part : parts) {
      own.kryo.writeObject(own.output, part);
    }
    return own.output.toBytes();
  }

  /** It gives the parts in their order, until this thread unpacks other bytes. */
  static Codec unpack(byte[] packed) {
    Codec own = OF_THREAD.get();
    own.input.setBuffer(packed);
    return own;
  }

  <T> T next(Class<T> type) {
    return kryo.readObject(input, type);
  }

  private static final class CellsAsText extends Serializer<Cells> {
    @Override
    public void write(Kryo kryo, Output out, Cells cells) {
      out.writeString(cells.toString());
    }

    @Override
    public Cells read(Kryo kryo, Input in, Class<Cells> type) {
      String text = in.readString();
      return text.isEmpty() ? Cells.NONE : Cells.parse(text);
    }
  }
}
