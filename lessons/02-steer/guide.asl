!stroll.

+!stroll
  <- go_to(8 + math.floor(math.random * 16), 8 + math.floor(math.random * 16));
     .wait(2000 + math.floor(math.random * 2000));
     !stroll.
