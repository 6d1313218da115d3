// A forager that also calls its mate to each melon, and lifts with whoever is there.
{ include("forager.asl") }

+item(Id, melon) : at(Id, X, Y, _) & not melon(Id, _, _) & mate(Mate)
  <- +melon(Id, X, Y); .send(Mate, tell, melon(Id, X, Y)).

// Both mates take the oldest melon first, so they meet.
@melon[utility(90 - Id / 100)]
+!step : melon(Id, X, Y)
  <- go_to(X, Y); !lift(Id, 60); .abolish(melon(Id, _, _)).

+!lift(Id, Tries) : item(Id, melon) & Tries > 0 <- act(lift); !lift(Id, Tries - 1).
+!lift(_, _).
-!lift(_, _).
