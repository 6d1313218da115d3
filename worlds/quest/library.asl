// The plans that all four characters share. A character's own file adds only its concerns,
// standards and preferences. From the top: concerns, activities, behaviours, actions.
{ include("knowledge.asl") }
{ include("interpretation.asl") }
{ include("activities.asl") }
{ include("behaviours.asl") }
{ include("coping.asl") }

!live.

// A wish to help or hinder starts no behaviour: it only changes how events are appraised.
+!live
  <- for (concern(Concern, U) & not Concern = help(_, _) & not Concern = hinder(_, _)) {
       !!keep(Concern)[utility(U), boredom(0.03)]
     }.

+!keep(Concern) <- !Concern[try_all]; .wait(250); !keep(Concern).
-!keep(Concern) <- .wait(1000); !keep(Concern).
