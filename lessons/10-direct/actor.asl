// Takes a cue in its own time.
deed(compliment). deed(insult). deed(slap). deed(kiss).

+heard(ada, Cue) : place(P) & .concat("go to ", P, Cue)
  <- .wait(math.floor(math.random * 8000)); go_to(P).
+heard(ada, Cue) : deed(D) & sees(Who) & .concat(D, " ", Who, Cue)
  <- .wait(math.floor(math.random * 4000)); !act(D, Who).
+heard(ada, Cue) <- say("I do not know the cue '", Cue, "'").

+!act(Deed, Who) : .distance(Who) < 5 <- perform(Who, Deed).
+!act(_, Who) <- say("I am too far from ", Who).
