package dev.tactus.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntitiesTest extends ClientFixture {
  record Thing(int x) {}

  private Room room;

  @BeforeEach
  void begin() {
    logIn();
    room = enter("r1");
  }

  private void show(String state) {
    server.say("{'type':1002,'action':100,'room':'r1','data':{'tick':1,'state':" + state + "}}");
  }

  private Subscription watch(String path) {
    Subscription watching =
        room.watch(
            new Entities<>(path, Thing.class)
                .onAdd((thing, key) -> heard.add("+" + key + "=" + thing.x()))
                .onChange((thing, key, old) -> heard.add(key + ":" + old.x() + ">" + thing.x()))
                .onRemove((thing, key) -> heard.add("-" + key + "=" + thing.x())));
    server.loop.settle();
    return watching;
  }

  private List<Object> taken() {
    List<Object> taken = List.copyOf(heard);
    heard.clear();
    return taken;
  }

  @Test
  void aMapsEntitiesAreHeardFromTheStartAndOnlyWhenTheyDiffer() {
    show("{'things':{'a':{'x':1},'b':{'x':2},'c':{'x':3}}}");
    watch("things");
    assertThat(taken()).containsExactly("+a=1", "+b=2", "+c=3");
    show("{'things':{'c':{'x':3},'b':{'x':2},'a':{'x':1}},'other':1}");
    assertThat(taken()).isEmpty();
    show("{'things':{'d':{'x':4},'b':{'x':5},'c':{'x':3},'e':null}}");
    assertThat(taken()).containsExactly("-a=1", "+d=4", "b:2>5");
    server.say(
        "{'type':1002,'action':101,'room':'r1','data':{'tick':2,'patch':"
            + "[{'op':'replace','path':'/things/c/x','value':6}]}}");
    assertThat(taken()).containsExactly("c:3>6");
    show("null");
    assertThat(taken()).containsExactly("-d=4", "-b=5", "-c=6");
  }

  @Test
  void aListsEntitiesAreKnownByTheirIdsOrElseTheirIndexes() {
    watch("");
    show("[{'id':7,'x':1},{'id':'b','x':2},{'id':{'n':1},'x':3}]");
    assertThat(taken()).containsExactly("+7=1", "+b=2", "+{\"n\":1}=3");
    show("[{'id':{'n':1},'x':3},{'id':7,'x':4},null,{'x':5}]");
    assertThat(taken()).containsExactly("-b=2", "7:1>4", "+3=5");
  }

  @ParameterizedTest
  @CsvSource({"a.b, +k=1", "/a.b, +k=2", "list.0, +k=3", "c/d, +k=4", "/c~1d, +k=4"})
  void aPathIsNamesWithDotsOrAPointer(String path, String event) {
    show(
        "{'a':{'b':{'k':{'x':1}}},'a.b':{'k':{'x':2}},'list':[{'k':{'x':3}}],'c/d':{'k':{'x':4}}}");
    watch(path);
    assertThat(heard).containsExactly(event);
  }

  @Test
  void anEntityThatDoesNotFitItsClassHoldsBackNoOtherAndTheStateIsHeardLast() {
    room.onState((state, tick) -> heard.add("state"));
    watch("");
    show("{'a':{'x':'no number'},'b':{'x':2}}");
    assertThat(heard).containsExactly("+b=2", "state");
  }

  @Test
  void aListenerThatCancelsHearsNoMoreOfTheSameState() {
    AtomicReference<Subscription> watching = new AtomicReference<>();
    watching.set(
        room.watch(
            new Entities<>("", Integer.class)
                .onAdd(
                    (score, key) -> {
                      heard.add(score);
                      watching.get().cancel();
                    })));
    server.loop.settle();
    show("{'a':1,'b':2}");
    assertThat(heard).containsExactly(1);
  }
}
