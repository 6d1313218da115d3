// The built-in player: it takes one gem at a time, and pushes a rival who is in its way.
home(red, red_home). home(blue, blue_home).

!play.
+!play <- !step; !play.

+!step : carries(_, gem) & team(Team) & home(Team, Home) <- go_to(Home).
+!step : sees(Other) & .distance(Other) < 1 & math.random < 0.3 <- act(push, Other).
+!step : item(Id, gem) <- approach(Id); pick_up(Id).
+!step <- go_to(meadow).
-!step <- .wait(250).
