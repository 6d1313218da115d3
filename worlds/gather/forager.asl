// Remembers the berries that it has seen, takes the nearest, and goes home with full hands.
!play.
+!play <- !step; !play.

+item(Id, berry) : at(Id, X, Y, _) <- +berry(Id, X, Y).
+event(pick_up, _, _, _)[item(Id)] <- .abolish(berry(Id, _, _)).

@home[utility(100)]
+!step : team(Home) & .count(carries(_, _), N) & (N >= 3 | (N > 0 & system.time > 165000))
  <- go_to(Home).
@nearest[utility(60 - math.abs(X - MyX) - math.abs(Y - MyY))]
+!step : berry(Id, X, Y) & at(MyX, MyY, _)
  <- -berry(Id, X, Y); go_to(X, Y); pick_up(Id).
+!step <- go_to(1 + math.floor(math.random * 23), 1 + math.floor(math.random * 13)).
-!step <- .wait(250).
