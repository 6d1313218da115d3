// Your bot: a goal, and plans. Hamlet's docs/reference/agentspeak.md lists percepts and actions.

!roam.

+!roam : place(_)
  <- .findall(P, place(P) & not in(P), Places);
     .shuffle(Places, [Place | _]);
     say("I am off to the ", Place, ".");
     go_to(Place);
     !roam.

+sees(Who) : not greeted(Who)
  <- +greeted(Who);
     say_to(Who, "Hello! :-)").
