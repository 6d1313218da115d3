!ask(5).

+!ask(0).
+!ask(Left)
  <- .wait(1500 + math.floor(math.random * 2000));
     Number = 1000 + math.floor(math.random * 9000);
     say("repeat ", Number);
     .wait(1000);
     !ask(Left - 1).
