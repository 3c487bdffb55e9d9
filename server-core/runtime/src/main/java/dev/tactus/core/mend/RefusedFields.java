package dev.tactus.core.mend;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields that a game's rooms can't read.
 *
 * @param fields the field behind each name that the code has for one, its getter's among them
 * @param objections why each field is refused
 * @param allowed the methods that may read one all the same
 * @param lambdas those that can't run in a step, because of a variable that they capture, and why
 */
record RefusedFields(
    Map<Member, Member> fields,
    Map<Member, String> objections,
    Set<Access> allowed,
    Map<Member, String> lambdas) {
  record Access(Member method, Member field) {}

  /** Why {@code method} can't read this field, or call this getter, in a step. Null if it can. */
  @Nullable String objectionTo(Member method, Member named) {
    Member field = fields.get(named);
    return field == null || allowed.contains(new Access(method, field))
        ? null
        : objections.get(field);
  }
}
