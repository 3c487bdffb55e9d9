package dev.tactus.core.service;

import java.util.concurrent.Executor;

/** Runs tasks on the workers, one at a time and in order, without being a service. */
public final class SerialExecutor extends Mailbox implements Executor {
  private final String label;

  public SerialExecutor(Workers workers, String label) {
    super(workers);
    this.label = label;
  }

  @Override
  public void execute(Runnable task) {
    enqueue(task::run);
  }

  @Override
  public String label() {
    return label;
  }

  @Override
  void receive(Message message) {
    Worker.noteCallback();
    try {
      message.deliver();
    } catch (Throwable failure) {
      ServiceCell.LOG.error("A task of {} threw", label, failure);
    }
  }

  @Override
  void onBacklog(int length) {}
}
