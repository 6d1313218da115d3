// The goals that appraisal posts: !express(Emotion, Intensity, Actor) and
// !cope(Emotion, Actor, Behaviour), whose utility follows the emotion's intensity.

// ---- Expression. An emotion that the standards forbid showing is hidden, or covered by another.

+!express(Emotion, Intensity, Who) : .conformance(show(Emotion, Who)) >= 0
  <- !display(Emotion, Intensity, Who).
+!express(_, Intensity, Who) : may(pretend) & math.random < .conformance(pretend)
  <- !display(joy, Intensity, Who).
+!express(_, _, _) <- !keep_a_straight_face.
-!express(_, _, _).

+!display(Emotion, Intensity, Who)
  <- show([expression(Emotion), 'expression.intensity'(math.round(Intensity * 100) / 100),
           'expression.about'(Who)]);
     .wait(2750);
     !keep_a_straight_face.

+!keep_a_straight_face : .my_name(Me) & shows(Me, expression, _)
  <- show([expression(""), 'expression.intensity'(""), 'expression.about'("")]).
+!keep_a_straight_face.

// ---- Fear: stand up to it, flee, or hinder.

// Only with combined coping does one emotion know of another.
+!cope(fear, A, Behaviour)[also(anger)] : able & not lit(_) & may(threaten(A))
  <- !hinder(A, Behaviour)[try_all].
+!cope(fear, A, Behaviour) : .my_name(Me) & hurts(Behaviour, Me) & not in_hand(sword)
  <- !do(flee(A)).
+!cope(fear, A, Behaviour) <- !hinder(A, Behaviour)[try_all].

// ---- Cleaning up: what was feared has failed, or has happened, so there is no more to prevent.

+!cope(relief, A, Behaviour) : .intend(cope(fear, A, Behaviour))
  <- .drop_desire(cope(fear, A, Behaviour)); !do(breathe).

+!cope(distress, A, Behaviour)
  <- .drop_desire(cope(fear, A, Behaviour));
     if (Behaviour = bind(Who)) { !do(free(Who)) }.

// ---- Anger: retribution, once the victim is seen to.

+!cope(anger, _, bind(Who)) : bound(Who) & at_hand(sword) & not .my_name(Who) <- !do(free(Who)).
+!cope(anger, _, give(Thing, Who)) : holds(Who, Thing) & may(steal(Thing, Who))
  <- !do(steal(Thing, Who)).
+!cope(anger, A, steal(Thing, _)) : holds(A, Thing) & may(steal(Thing, A)) <- !do(steal(Thing, A)).
+!cope(anger, A, _) : not .intend(harm(A)) <- !harm(A).

+!cope(love, Who, _) : sees(Who) <- !do(embrace(Who)).

// Most emotions call for nothing, and coping that fails is let go.
-!cope(_, _, _).
