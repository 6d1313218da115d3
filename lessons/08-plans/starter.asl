kind(cup). kind(key). kind(book). kind(lamp). kind(saw).
room(kitchen). room(study). room(library). room(workshop). room(cellar).

+heard(customer, Text) : kind(K) & .concat("fetch ", K, Text) <- +wanted(K).

// One body can follow only one order at a time.
!work.
+!work : wanted(K) <- !deliver(K); !work.
+!work <- .wait(250); !work.

+!deliver(K) : carries(Id, K) & in(desk) <- give(Id, customer); -wanted(K).
+!deliver(K) : carries(_, K) <- go_to(desk); !deliver(K).
// Your part: plans for a thing in sight, for a room not yet searched, and for "forget".
+!deliver(K) <- say("I cannot find the ", K); -wanted(K).
