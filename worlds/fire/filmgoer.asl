// Someone at the cinema. The faculty `attention` gives the percepts `alarm`, `danger` (heat, or the
// smell of smoke) and `out` (safe or dead), and weighs each step by what got through the focus.

+alarm : not fleeing <- +fleeing; !escape.
+danger : not fleeing <- +fleeing; !escape.

+!escape : out.

@step(X, Y)[utility(Worth)]
+!escape : not out & fire.option(step(X, Y, Exit, Worth))
  <- -+making_for(Exit);
     move(X, Y);
     !escape.

// A step fails for those who get out, or fall, in the middle of it.
-!escape : out.
-!escape <- .wait(500); !escape.
