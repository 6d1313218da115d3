kind(cup). kind(key). kind(book). kind(lamp). kind(saw).
room(kitchen). room(study). room(library). room(workshop). room(cellar).

+heard(customer, Text) : kind(K) & .concat("fetch ", K, Text) <- +wanted(K).
+heard(customer, Text) : kind(K) & .concat("forget ", K, Text) <- -wanted(K).

// One body can follow only one order at a time.
!work.
+!work : wanted(K) <- !deliver(K); !work.
+!work <- .wait(250); !work.

+!deliver(K) : not wanted(K).
+!deliver(K) : carries(Id, K) & in(desk) <- give(Id, customer); -wanted(K).
+!deliver(K) : carries(_, K) <- go_to(desk); !deliver(K).
+!deliver(K) : item(Id, K) & at(Id, X, Y, _) <- go_to(X, Y); pick_up(Id); !deliver(K).
+!deliver(K) : room(R) & not searched(R, K) <- go_to(R); +searched(R, K); !deliver(K).
+!deliver(K) <- say("I cannot find the ", K); -wanted(K).
