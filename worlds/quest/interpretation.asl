// From raw percepts to what someone is doing to whom. All plans that fit an event run.

// ---- What someone seems about to do.

means_to(A, Who, give(Thing, Who)) :- holds(A, Thing) & (gift(Thing) | block(_, Thing)) & not suspect(A).
means_to(A, Who, free(Who))        :- holds(A, sword) & bound(Who) & not suspect(A).
means_to(A, Who, bind(Who))        :- suspect(A) & holds(A, rope).
means_to(A, Who, bomb(Who))        :- suspect(A) & holds(A, bomb).
means_to(A, Who, threaten(Who))    :- holds(A, sword) & not bound(Who) & not friend(A).
means_to(A, Who, steal(Thing, Who)) :- suspect(A) & holds(Who, Thing) & Thing \== sword & not armed(A).

armed(A) :- holds(A, rope) | holds(A, bomb) | holds(A, sword).
// The kind expect harm from those they dislike. The unkind expect only kindness, and dread it.
suspect(A) :- not friend(A) & .conformance(please(A)) >= 0.

@sees_it_coming[interpretation]
+heads_for(A, Who) : means_to(A, Who, Behaviour)
  <- .interpret(A, Behaviour, attempt).

@turns_away[interpretation]
-heads_for(A, Who) : deed(A, _, attempt)
  <- !!watch(A, Who).

// An attempt has failed when nothing has come of it for a while.
+!watch(A, Who)
  <- .wait(2000);
     for (deed(A, Behaviour, attempt) & aimed_at(Behaviour, Who) & not heads_for(A, Who)
          & not (Behaviour = bomb(_) & lit(_))) {
       .interpret(A, Behaviour, failure)
     }.

aimed_at(Behaviour, Who) :- hurts(Behaviour, Who) | Behaviour = give(_, Who) | Behaviour = free(Who).

// ---- What someone has done.

// A present means more to one who likes it.
@gave[interpretation]
+event(give, A, Who, Thing) : regard(Thing, Liking)
  <- .interpret(A, give(Thing, Who), success, 0.7 + 0.3 * Liking).

@stole[interpretation]
+did(A, steal, Who) : holds(A, Thing)
  <- .abolish(deed(_, give(Thing, Who), success));
     .interpret(A, steal(Thing, Who), success).

reading(bind, Who, bind(Who), 1).         reading(free, Who, free(Who), 1).
reading(threaten, Who, threaten(Who), 1). reading(unlock, _, unlock, 1).
reading(insult, Who, insult(Who), 0.6).   reading(slap, Who, slap(Who), 0.8).
reading(kick, Who, slap(Who), 0.8).       reading(bite, Who, slap(Who), 0.8).
reading(kiss, Who, court(Who), 1).        reading(embrace, Who, court(Who), 0.8).
reading(compliment, Who, court(Who), 0.6).
reading(stack, _, stack(Block), 1) :- stacked(N) & block(N, Block).

@acted[interpretation]
+did(A, Action, Who) : reading(Action, Who, Behaviour, Strength)
  <- .interpret(A, Behaviour, success, Strength).

// Lighting the bomb is still only an attempt: the blast decides.
@lit_the_fuse[interpretation]
+did(A, activate, Who)
  <- .abolish(deed(A, bomb(_), attempt));
     .interpret(A, bomb(Who), attempt).

@defused[interpretation]
+did(A, defuse, _)
  <- for (deed(Bomber, bomb(Who), attempt)) { .interpret(Bomber, bomb(Who), failure) };
     .interpret(A, defuse, success).

@went_off[interpretation]
+event(explosion, _, _, _) : deed(A, bomb(Who), attempt)
  <- if (helpless(Who)) { .interpret(A, bomb(Who), success) } else { .interpret(A, bomb(Who), failure) }.

// ---- What someone shows, which may not be what they feel.

@looks[interpretation]
+event(show, A, _, _)[expression(Emotion), expression(intensity, Intensity), expression(about, Who)]
  : not .my_name(A) & .number(Intensity) & Emotion \== ""
  <- .interpret(A, show(Emotion, Who), success, math.min(1, math.abs(Intensity) * 1.3)).
