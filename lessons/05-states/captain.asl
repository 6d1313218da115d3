!command.

+!command
  <- .shuffle([alarm, alarm, rest, troubled_rest], Episodes);
     for (.member(Episode, Episodes)) { .wait(1000 + math.floor(math.random * 6000)); !play(Episode); }.

+!play(alarm) <- !alarm; .wait(15000); say("all clear"); .wait(24000).
+!play(rest) <- say("take a break"); .wait(34000).
+!play(troubled_rest) <- say("take a break"); .wait(10000); !alarm; .wait(24000).

+!alarm <- .shuffle([barn, gate, well], [Place | _]); say("alarm at ", Place).
