// Works alone: looks for gold in the open, and carries it to the depot.
!work.
+!work <- !step; !work.

load(N) :- .count(carries(_, gold), N).
full :- load(N) & hands(Most) & N >= Most.
indoors(X, Y) :- X >= 12 & X <= 20 & (Y <= 3 | Y >= 19).

@deliver[utility(100)]
+!step : full | (load(N) & N > 0 & (system.time > 165000 | .distance(depot) < 5))
  <- go_to(depot).
@nearest[utility(50 - .distance(Id))]
+!step : item(Id, gold) & at(Id, X, Y, _) & not indoors(X, Y)
  <- approach(Id); pick_up(Id).
+!step <- go_to(1 + math.floor(math.random * 31), 4 + math.floor(math.random * 15)).
-!step <- .wait(250).
