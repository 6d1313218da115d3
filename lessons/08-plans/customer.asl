!shop.

+!shop
  <- .shuffle([cup, key, book, lamp, saw], [A, B, C, D | _]);
     say("fetch ", A); .wait(2000);
     say("fetch ", B); .wait(110000);
     say("fetch ", C); .wait(2000);
     say("forget ", C); .wait(60000);
     say("fetch ", D).
