package dev.tactus.store.contract;

import dev.tactus.spi.store.StoreBackend;
import org.junit.jupiter.api.Nested;

/** Extend it in a test to hold a {@link StoreBackend} to the contract. */
public abstract class StoreContract {
  /**
   * Makes a backend that is not yet open. Each test begins with no data, and all the backends that
   * it makes, one after another, have the same data.
   */
  protected abstract StoreBackend newBackend();

  @Nested
  public final class Keys extends KeyChecks {
    Keys() {
      super(StoreContract.this::newBackend);
    }
  }

  @Nested
  public final class Expiry extends ExpiryChecks {
    Expiry() {
      super(StoreContract.this::newBackend);
    }
  }

  @Nested
  public final class Idempotency extends IdempotencyChecks {
    Idempotency() {
      super(StoreContract.this::newBackend);
    }
  }

  @Nested
  public final class Boards extends BoardChecks {
    Boards() {
      super(StoreContract.this::newBackend);
    }
  }

  @Nested
  public final class Players extends PlayerChecks {
    Players() {
      super(StoreContract.this::newBackend);
    }
  }

  @Nested
  public final class Order extends OrderChecks {
    Order() {
      super(StoreContract.this::newBackend);
    }
  }

  @Nested
  public final class AgainstAModel extends ModelChecks {
    AgainstAModel() {
      super(StoreContract.this::newBackend);
    }
  }

  @Nested
  public final class Transfer extends TransferChecks {
    Transfer() {
      super(StoreContract.this::newBackend);
    }
  }
}
