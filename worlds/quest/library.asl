// The plans that all four characters share. A character's own file adds only its concerns,
// standards and preferences. From the top: concerns, activities, behaviours, actions.
{ include("knowledge.asl") }
{ include("interpretation.asl") }
{ include("activities.asl") }
{ include("behaviours.asl") }
{ include("coping.asl") }

!live.

// To want something helped or hindered takes no work of its own: it only colours appraisal.
+!live
  <- for (concern(Concern, U) & not Concern = help(_, _) & not Concern = hinder(_, _)) {
       !!keep(Concern)[utility(U), boredom(0.03)]
     }.

+!keep(Concern) <- !Concern[try_all]; .wait(250); !keep(Concern).
-!keep(Concern) <- .wait(1000); !keep(Concern).
