package dev.tactus.bench.peer;

import dev.tactus.bench.plugin.Rally;
import java.time.Duration;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.Status;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.util.Timeout;
import scala.concurrent.ExecutionContext;

/** The pinger of {@link Rally} as a classic actor, which is Pekko's kind with the fewest layers. */
final class PekkoPinger extends UntypedAbstractActor {
  private static final Timeout DEADLINE = Timeout.create(Duration.ofSeconds(10));

  /** Delivers an answer straight to the asker's mailbox, without a trip through a thread pool. */
  private static final ExecutionContext SAME_THREAD = ExecutionContext.fromExecutor(Runnable::run);

  private final ActorRef ponger = getContext().actorOf(Props.create(Ponger.class, Ponger::new));
  private Rally.Serve serve = new Rally.Serve(Rally.Stroke.SEND, 0);
  private ActorRef umpire = getContext().getSystem().deadLetters();
  private int trips;

  @Override
  public void onReceive(Object message) {
    if (message instanceof Rally.Ball ball && ball.number() == trips) {
      if (serve.isOverAfter(++trips)) {
        umpire.tell(trips, getSelf());
      } else {
        hit();
      }
    } else if (message instanceof Rally.Serve next) {
      serve = next;
      umpire = getSender();
      trips = 0;
      hit();
    } else {
      String problem = "ball " + trips + " came back as " + message;
      umpire.tell(new Status.Failure(new IllegalStateException(problem)), getSelf());
    }
  }

  private void hit() {
    ActorRef self = getSelf();
    if (serve.stroke() == Rally.Stroke.SEND) {
      ponger.tell(new Rally.Ball(trips), self);
    } else {
      Patterns.ask(ponger, new Rally.Ball(trips), DEADLINE)
          .onComplete(
              answer -> {
                self.tell(answer.isSuccess() ? answer.get() : answer, self);
                return answer;
              },
              SAME_THREAD);
    }
  }

  /** Gives each message back. */
  static final class Ponger extends UntypedAbstractActor {
    @Override
    public void onReceive(Object message) {
      getSender().tell(message, getSelf());
    }
  }
}
